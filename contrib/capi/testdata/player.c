#include "player.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

/* Records from the test. Those to it are tasks. */
enum { TIME, OPENED, LOST, MESSAGE };

rk_client client;
rk_view view;
static double now;

const char *text(int32_t which, int32_t index) {
	static char buffer[1 << 16];
	int32_t length;
	OK(rk_read_text(client, which, index, buffer, COUNT(buffer), &length));
	CHECK(buffer[length] == 0);
	return buffer;
}

int has(int32_t which, int32_t index, const char *part) { return strstr(text(which, index), part) != NULL; }

void fail(const char *file, int line, const char *condition) {
	char why[1024] = "";
	int32_t length;
	rk_read_text(client, RK_TEXT_ERROR, 0, why, COUNT(why), &length);
	fprintf(stderr, "%s:%d: at %.2f s: %s\nthe last error: %s\n", file, line, now, condition, why);
	exit(1);
}

static void do_tasks(void) {
	static char data[4097];
	int32_t head[2];
	do {
		CHECK(rk_next(client, &head[0], NULL, 0, &head[1]) == RK_TOO_SMALL); /* which must not lose the task */
		OK(rk_next(client, &head[0], data, head[1] + 1, &head[1]));
		fwrite(head, sizeof head, 1, stdout);
		fwrite(data, 1, (size_t)head[1], stdout);
	} while (head[0] != RK_TASK_IDLE);
	fflush(stdout);
}

void picture(void) {
	static char data[1 << 20];
	int32_t head[2];
	rk_status status;
	do {
		do_tasks();
		CHECK(fread(head, sizeof head, 1, stdin) == 1 && head[1] <= COUNT(data));
		CHECK(fread(data, 1, (size_t)head[1], stdin) == (size_t)head[1]);
		if (head[0] == OPENED) OK(rk_opened(client, now, "secret", 0));
		if (head[0] == LOST) OK(rk_lost(client, now, NULL));
		if (head[0] == MESSAGE) OK(rk_receive(client, now, data, head[1]));
	} while (head[0] != TIME);
	memcpy(&now, data, sizeof now);
	status = rk_advance(client, now);
	OK(rk_read_view(client, &view, sizeof view));
	CHECK(status == RK_OK || (status == RK_PANIC && view.link == RK_LINK_CLOSED));
}

void start(const char *mode, const rk_config *config) {
	char request[256];
	int slot;
	OK(rk_new("first second", config, sizeof *config, &client, NULL, 0));
	OK(rk_send(client, "{\"join\":{\"way\":\"code\",\"code\":\"ZZZZZZ\"}}"));
	do picture(); while (view.joining);
	CHECK(has(RK_TEXT_REFUSAL, 0, "\"code\":\"code\"") && view.seat == -1);

	snprintf(request, sizeof request, "{\"join\":{\"way\":\"host\",\"mode\":\"%s\",\"name\":\"Zo\xc3\xab\"}}", mode);
	OK(rk_send(client, request));
	do picture(); while (!view.state_serial);
	CHECK(!*text(RK_TEXT_REFUSAL, 0) && *text(RK_TEXT_TOKEN, 0) && view.seat == 0);
	CHECK(has(RK_TEXT_STATE, 0, "\"phase\":\"waiting\""));
	for (slot = 1; slot < 8 && strcmp(mode, "drag"); slot++) {
		snprintf(request, sizeof request, "{\"command\":{\"kind\":\"slot\",\"slot\":%d,\"on\":true}}", slot);
		OK(rk_send(client, request));
	}
	OK(rk_send(client, "{\"command\":{\"kind\":\"start\"}}"));
}

void drop(void) { OK(rk_lost(client, now, "unplugged")); }

int main(int argc, char **argv) {
	static const struct {
		const char *name;
		void (*run)(void);
	} scripts[] = {{"guards", guards}, {"kart", kart}, {"unpredicted", unpredicted}, {"stage", stage}, {"circuit", circuit}, {"studio", studio}, {"reporter", reporter}, {"drag", drag}};
	int i;
#ifdef _WIN32
	_setmode(_fileno(stdin), _O_BINARY);
	_setmode(_fileno(stdout), _O_BINARY);
#endif
	for (i = 0; i < COUNT(scripts); i++) {
		if (argc == 2 && !strcmp(argv[1], scripts[i].name)) {
			scripts[i].run();
			OK(rk_free(client));
			return 0;
		}
	}
	return 2;
}
