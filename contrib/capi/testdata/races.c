/* Games played against the test's host, whose track is a circle of 50 m radius round the origin, or three quarters of it. */
#include <signal.h>

#include "player.h"

static rk_car cars[8];
static rk_section sections[4096];
static rk_prop props[256];
static int32_t car_count, section_count, prop_count;

/* Takes a picture, and steers for the centre line 12 m ahead. */
static const rk_car *race(int32_t buttons) {
	static int32_t track_serial;
	const rk_car *car;
	const rk_section *aim;
	double ahead;
	rk_input input = {0};
	do picture(); while (!view.track_serial && view.link != RK_LINK_CLOSED);
	OK(rk_read_cars(client, cars, sizeof *cars, COUNT(cars), &car_count));
	OK(rk_read_props(client, props, sizeof *props, COUNT(props), &prop_count));
	if (view.link == RK_LINK_CLOSED) return NULL;
	if (view.track_serial != track_serial) OK(rk_read_sections(client, sections, sizeof *sections, COUNT(sections), &section_count));
	track_serial = view.track_serial;

	car = &cars[view.car];
	CHECK(car->pos_x == car->x && car->pos_y == car->y && car->vel_x == car->vx && fabs(car->pos_z - car->height) < 0.1);
	CHECK(cos(2 * atan2(car->rot_z, car->rot_w) - car->heading) > 0.99);
	ahead = view.open ? car->distance + 12 : fmod(car->distance + 12 + view.lap_length, view.lap_length);
	for (aim = sections; aim < &sections[section_count - 1] && aim->distance < ahead;) aim++;
	input.steer = fmax(-1, fmin(1, -3 * sin(atan2(aim->y - car->y, aim->x - car->x) - car->heading)));
	input.throttle = 1;
	input.buttons = buttons;
	OK(rk_drive(client, &input, sizeof input));
	return car;
}

static int within_walls(double x, double y) { return fabs(hypot(x, y) - 50) < 11; }

/* A caller of an earlier release has a shorter struct, and one of a later release a longer. */
static void check_growth(void) {
	struct { double x, y; } older[9];
	struct { rk_car car; double extra; } newer[8];
	int32_t count;
	older[8].x = newer[7].extra = 99;
	OK(rk_read_cars(client, (rk_car *)older, sizeof *older, COUNT(older), &count));
	OK(rk_read_cars(client, &newer->car, sizeof *newer, COUNT(newer), &count));
	CHECK(older[7].y == cars[7].y && older[8].x == 99);
	CHECK(!memcmp(&newer[7].car, &cars[7], sizeof *cars) && newer[7].extra == 0);

	older[0].x = 99;
	CHECK(rk_read_cars(client, (rk_car *)older, sizeof *older, 7, &count) == RK_TOO_SMALL && count == 8 && older[0].x == 99);
}

void kart(void) {
	int boxes = 0, hazards = 0, taken = 0, laps = 0, contacts = 0, pictures = 0, waved = 0;
	const rk_car *car;
	start("kart", NULL);
	car = race(0);
	CHECK(view.phase == RK_PHASE_COUNTDOWN && view.countdown > 0 && view.laps == 2 && fabs(view.lap_length - 314) < 1);
	CHECK(!view.open && view.interval == 0 && fabs(sections[0].curvature - 0.02) < 0.002);
	CHECK(view.verge == RK_SURFACE_SAND && sections[0].surface == RK_SURFACE_TARMAC && sections[0].left == 8 && sections[0].left_wall == 11);
	CHECK(car_count == 8 && car->seat == view.seat && fabs(car->length - 2.2) < 0.01);
	CHECK(!strcmp(text(RK_TEXT_CAR_NAME, view.car), "Zo\xc3\xab") && has(RK_TEXT_CAR_KIND, view.car, "truck"));
	check_growth();
	OK(rk_send(client, "{\"say\":\"wave\"}"));

	while (!car->finished) {
		rk_event events[64];
		int32_t count, i;
		car = race(++pictures % 30 == 0);
		if (pictures == 400) drop();
		CHECK(view.mismatches == 0);
		for (i = 0; i < view.notices; i++) waved += has(RK_TEXT_NOTICE, i, "\"data\":\"wave\"");
		for (i = 0; i < prop_count; i++) {
			boxes += props[i].kind == RK_PROP_ZONE && has(RK_TEXT_PROP_NAME, i, "box") && props[i].width == 3;
			hazards += props[i].kind > 0 && props[i].car >= 0;
			CHECK(within_walls(props[i].x, props[i].y));
		}
		OK(rk_read_events(client, events, sizeof *events, COUNT(events), &count));
		for (i = 0; i < count; i++) {
			const rk_event *e = &events[i];
			taken += e->kind == RK_EVENT_RULED && has(RK_TEXT_EVENT_NAME, i, "box") && *text(RK_TEXT_EVENT_DATA, i);
			laps += e->kind == RK_EVENT_LAP_DONE && e->car == view.car && e->lap_time > 5;
			contacts += e->kind == RK_EVENT_CONTACT && e->other >= 0 && e->other != e->car && e->speed > 0;
		}
	}
	CHECK(view.predicted && view.link == RK_LINK_GOOD && fabs(view.round_trip - 0.1) < 0.04);
	CHECK(car->laps == 2 && car->last_lap > 5 && car->place >= 1);
	CHECK(laps == 2);
	CHECK(boxes && hazards && taken && contacts && waved == 1);
}

void unpredicted(void) {
	rk_config config = {0};
	config.only_own = 1;
	start("kart", &config);
	while (race(0)->distance < 100) CHECK(!view.predicted && prop_count == 0);
	CHECK(cars[view.car].control == RK_CONTROL_MANUAL && cars[(view.car + 1) % 8].control == RK_CONTROL_COMPUTER);
	CHECK(cars[(view.car + 1) % 8].distance > 10);
}

static double gap(int32_t car, int32_t rival) {
	double seconds;
	int32_t known;
	OK(rk_read_gap(client, car, rival, &seconds, &known));
	CHECK(known);
	return seconds;
}

/* The player starts first, and a bot 2 s later. Gaps outlast a drop, and agree with the split times. */
void stage(void) {
	rk_split splits[4];
	double times[2][2] = {{0}}, gaps[2] = {0};
	int32_t count, i, started = 0, pictures = 0;
	start("stage", NULL);
	race(0);
	CHECK(view.open && view.laps == 1 && view.interval == 2 && view.car == 0 && car_count > 1);
	CHECK(sections[0].distance < 0 && sections[section_count - 1].distance > view.lap_length);
	OK(rk_read_splits(client, splits, sizeof *splits, COUNT(splits), &count));
	CHECK(count == 2 && fabs(splits[1].distance - view.lap_length * 2 / 3) < 0.01 && fabs(splits[1].x + 50) < 0.5 && fabs(splits[1].y) < 0.5);

	while (!cars[0].finished || !cars[1].finished) {
		rk_event events[64];
		race(0);
		if (++pictures == 250) drop();
		if (view.clock > 0 && view.clock < 2) CHECK(cars[0].elapsed == view.clock && fabs(cars[1].elapsed - (view.clock - 2)) < 1e-6);
		for (i = 0; i < 2; i++)
			if (gaps[i] == 0 && fmin(cars[0].distance, cars[1].distance) >= splits[i].distance) gaps[i] = gap(0, 1);
		OK(rk_read_events(client, events, sizeof *events, COUNT(events), &count));
		for (i = 0; i < count; i++) {
			const rk_event *e = &events[i];
			started += e->kind == RK_EVENT_STARTED && e->car == 1;
			if (e->kind == RK_EVENT_SPLIT && e->car < 2) times[e->car][e->split] = e->lap_time;
		}
	}
	CHECK(started == 1 && cars[0].finished && cars[0].elapsed == cars[0].last_lap && view.mismatches == 0);
	for (i = 0; i < 2; i++) CHECK(times[0][i] > 0 && times[1][i] > 0 && gaps[i] != 0 && fabs(gaps[i] - (times[0][i] - times[1][i])) < 0.05);
	CHECK(cars[1].finished && fabs(gap(0, 1) - (cars[0].last_lap - cars[1].last_lap)) < 1e-6);
	CHECK(gap(0, 1) == -gap(1, 0) && gap(1, 1) == 0);
}

/* Returns the index of the player's prop of a kind. */
static int32_t own(int32_t kind) {
	int32_t i = 0;
	while (i < prop_count && (props[i].kind != kind || props[i].car != view.car)) i++;
	CHECK(i < prop_count);
	return i;
}

void circuit(void) {
	const rk_section *middle = sections;
	double fuel;
	start("circuit", NULL);
	do race(0); while (!view.predicted && view.clock == 0);
	CHECK(view.predicted);
	while (middle->distance < 150) middle++;
	CHECK(sections[0].pit == 0 && middle->pit == -8 && middle->island == 2);
	fuel = props[own(RK_PROP_FUEL)].value;
	CHECK(fuel > 0 && props[own(RK_PROP_TYRES)].value == 0 && *text(RK_TEXT_PROP_NAME, own(RK_PROP_TYRES)));

	while (view.clock < 2) race(0);
	CHECK(props[own(RK_PROP_FUEL)].value < fuel && props[own(RK_PROP_TYRES)].value > 0 && view.mismatches == 0);
	CHECK(has(RK_TEXT_PROP_NAME, own(RK_PROP_FLAG), "green") && props[own(RK_PROP_PIT)].id == 0);
}

static volatile sig_atomic_t crashes;

static void report_crash(int number) {
	if (number != SIGSEGV || crashes++ > 0) _Exit(3);
}

/* A crash reporter that starts after the library is told of the program's faults, and not of Go's nil pointers. */
void reporter(void) {
	signal(SIGSEGV, report_crash);
	studio();
	CHECK(crashes == 0);
	raise(SIGSEGV);
	CHECK(crashes == 1);
}

void studio(void) {
	const rk_car *car;
	rk_input right = {0};
	start("hover", NULL);
	do car = race(0); while (view.clock < 2);
	CHECK(view.predicted && view.mismatches == 0 && has(RK_TEXT_CAR_KIND, view.car, "hover") && car->speed > 5);
	CHECK(prop_count == 9 && props[0].kind == RK_PROP_GATE && props[0].value == 7 && props[0].width == 16 && within_walls(props[0].x, props[0].y));
	CHECK(props[8].kind == RK_PROP_CLOCK && props[8].car == 7 && fabs(props[8].value + view.clock - 20) < 0.1);

	/* The car answers at once, though the host is 100 ms away and back. */
	right.steer = 1;
	OK(rk_drive(client, &right, sizeof right));
	picture();
	race(0);
	CHECK(car->steer == 1);

	while (race(0)) CHECK(view.clock <= 3);
	CHECK(has(RK_TEXT_ERROR, 0, "nil pointer") && has(RK_TEXT_LINK_ERROR, 0, "nil pointer") && car_count == 0);
	CHECK(rk_send(client, "{\"say\":\"hello\"}") == RK_CLOSED);
	picture();
	CHECK(view.link == RK_LINK_CLOSED);
}

void drag(void) {
	rk_dash dash;
	rk_lane lanes[8];
	int32_t count;
	start("drag", NULL);
	do picture(); while (!view.dragging);
	do {
		picture();
		OK(rk_read_dash(client, &dash, sizeof dash));
		if (!dash.throttle) OK(rk_press(client, RK_PRESS_THROTTLE_DOWN, 0));
		if (dash.left && dash.shift_light && !dash.shifting) rk_press(client, RK_PRESS_SHIFT, 0);
	} while (!dash.done);
	CHECK(dash.ambers == 3 && dash.green && dash.gear > 1 && dash.distance > 402 && dash.launch_low < dash.launch_high);
	do {
		picture();
		OK(rk_read_lanes(client, lanes, sizeof *lanes, COUNT(lanes), &count));
	} while (!lanes[0].done);
	CHECK(count > 1 && lanes[0].gear == dash.gear && fabs(lanes[0].distance - dash.distance) < 0.02);
}
