/* Mistakes that a caller can make, and the layout that old callers rely on. */
#include <stddef.h>

#include "player.h"

#define INVALID(call, cause) CHECK((call) == RK_INVALID && has(RK_TEXT_ERROR, 0, cause))

/* The last field of each struct as it was first released. A field that is put before it moves it. */
static void check_layout(void) {
	CHECK(offsetof(rk_config, only_own) == 16);
	CHECK(offsetof(rk_input, buttons) == 36);
	CHECK(offsetof(rk_assists, brake_reverses) == 16);
	CHECK(offsetof(rk_view, open) == 112);
	CHECK(offsetof(rk_car, lap_void) == 248);
	CHECK(offsetof(rk_section, surface) == 112);
	CHECK(offsetof(rk_split, distance) == 32);
	CHECK(offsetof(rk_event, lap_void) == 64);
	CHECK(offsetof(rk_prop, car) == 64);
	CHECK(offsetof(rk_dash, staging) == 92);
	CHECK(offsetof(rk_lane, nitrous_burning) == 52);
}

static void check_new(void) {
	rk_config config = {0};
	char why[64];
	client = 7;
	CHECK(rk_new(NULL, NULL, 0, &client, why, sizeof why) == RK_INVALID && client == 0 && strstr(why, "no URLs"));
	CHECK(rk_new("a", NULL, 0, NULL, why, 4) == RK_INVALID && strlen(why) == 3);
	config.delay = 5;
	CHECK(rk_new("a", &config, sizeof config, &client, why, sizeof why) == RK_INVALID && strstr(why, "Delay"));
	config.delay = NAN;
	CHECK(rk_new("a", &config, sizeof config, &client, NULL, 0) == RK_INVALID);

	CHECK(rk_advance(0, 0) == RK_BAD_HANDLE);
	OK(rk_new("a", NULL, 0, &client, why, sizeof why));
	CHECK(!*why);
	OK(rk_free(client));
	CHECK(rk_free(client) == RK_BAD_HANDLE && rk_advance(client, 0) == RK_BAD_HANDLE);
}

static void check_inputs(void) {
	struct { rk_input input; double extra; } newer = {{0}, 0};
	rk_assists assists = {0};
	OK(rk_drive(client, &newer.input, sizeof newer));
	newer.extra = 1;
	INVALID(rk_drive(client, &newer.input, sizeof newer), "does not have");
	newer.input.brake = NAN;
	INVALID(rk_drive(client, &newer.input, sizeof newer.input), "brake");
	OK(rk_drive(client, &newer.input, offsetof(rk_input, brake))); /* as an older caller's */
	INVALID(rk_drive(client, &newer.input, 0), "size");
	INVALID(rk_drive(client, NULL, sizeof(rk_input)), "NULL");

	OK(rk_assist(client, NULL, 0));
	OK(rk_assist(client, &assists, sizeof assists));
	assists.steer_rate = -1;
	INVALID(rk_assist(client, &assists, sizeof assists), "steer_rate");
	INVALID(rk_press(client, 256, 0), "press");
	CHECK(rk_press(client, RK_PRESS_SHIFT, 0) == RK_OFFLINE);
}

static void check_requests(void) {
	INVALID(rk_send(client, NULL), "JSON");
	INVALID(rk_send(client, "{\"join\":"), "JSON");
	INVALID(rk_send(client, "{}"), "needs one of");
	INVALID(rk_send(client, "{\"ping\":{}}"), "needs one of");
	CHECK(rk_send(client, "{\"say\":\"hello\"}") == RK_OFFLINE);
	OK(rk_send(client, "{\"join\":{\"way\":\"quick\"}}"));
	CHECK(rk_send(client, "{\"join\":{\"way\":\"quick\"}}") == RK_OUT_OF_TURN);
	OK(rk_cancel_join(client));
	OK(rk_send(client, "{\"join\":{\"way\":\"quick\"}}"));
}

static void check_reads(void) {
	rk_car car;
	double gap;
	int32_t count = 7;
	OK(rk_read_view(client, &view, sizeof view));
	CHECK(view.link == RK_LINK_CONNECTING && view.car == -1 && view.seat == -1 && !view.track_serial);
	OK(rk_read_cars(client, NULL, sizeof car, 0, &count));
	CHECK(count == 0 && !*text(RK_TEXT_STATE, 0));
	INVALID(rk_read_view(client, NULL, sizeof view), "NULL");
	INVALID(rk_read_cars(client, NULL, sizeof car, 1, &count), "NULL");
	INVALID(rk_read_cars(client, &car, sizeof car, 1, NULL), "NULL");
	INVALID(rk_read_cars(client, &car, sizeof car, -1, &count), "capacity");
	INVALID(rk_read_cars(client, &car, -8, 1, &count), "size");
	INVALID(rk_read_gap(client, 0, 0, &gap, &count), "index");
	INVALID(rk_read_gap(client, 0, 0, NULL, &count), "NULL");
	INVALID(rk_read_text(client, RK_TEXT_CAR_KIND, 0, NULL, 0, &count), "index");
	INVALID(rk_read_text(client, RK_TEXT_NOTICE, -1, NULL, 0, &count), "index");
	INVALID(rk_read_text(client, 999, 0, NULL, 0, &count), "999");
}

static void check_link(void) {
	char data[256];
	int32_t task, length;
	INVALID(rk_advance(client, NAN), "now");
	INVALID(rk_advance(client, -1), "now");
	INVALID(rk_receive(client, 0, NULL, 1), "NULL");
	INVALID(rk_receive(client, 0, "x", -1), "length");
	INVALID(rk_next(client, NULL, data, sizeof data, &length), "NULL");

	OK(rk_advance(client, 4e9));
	OK(rk_next(client, &task, data, sizeof data, &length));
	CHECK(task == RK_TASK_DIAL && !strcmp(data, "first") && length == 5);
	OK(rk_opened(client, 4e9, NULL, 0));
	OK(rk_receive(client, 4e9, "\xc1", 1));
	do OK(rk_next(client, &task, data, sizeof data, &length)); while (task == RK_TASK_WRITE);
	CHECK(task == RK_TASK_HANG_UP);
}

void guards(void) {
	check_layout();
	check_new();
	OK(rk_new(" first second", NULL, 0, &client, NULL, 0));
	check_inputs();
	check_requests();
	check_reads();
	check_link();
}
