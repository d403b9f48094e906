/* Loads the library and calls it from many threads, in a hail of signals. Each handler must run on its thread's own stack:
 * not on the alternate one, which is too small for .NET's, and not on a goroutine's. Usage: signals LIBRARY early|late */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "racekit.h"

#define CHECK(claim) ((claim) ? (void)0 : fail("it is not so that " #claim "\n"))

enum { THREADS = 1000, FRAMES = 10, SIGNAL_STACK = 64 << 10 };

static __typeof__(rk_new) *new_client;
static __typeof__(rk_advance) *advance;
static __typeof__(rk_free) *free_client;

static __thread char *stack_low, *stack_high;
static pthread_mutex_t aiming = PTHREAD_MUTEX_INITIALIZER;
static int target; /* the id of the thread that is sent the signals */
static atomic_long sent, handled;
static atomic_bool loaded, over;

static void fail(const char *text) {
	(void)!write(STDERR_FILENO, text, strlen(text));
	_exit(1);
}

static void handle(int number) {
	char *frame = __builtin_frame_address(0);
	CHECK(stack_low <= frame && frame < stack_high);
	if (number == SIGRTMIN) handled++;
}

static void install_handlers(void) {
	const int numbers[] = {SIGRTMIN, SIGUSR1, SIGWINCH, SIGFPE, SIGCHLD};
	struct sigaction action = {.sa_handler = handle, .sa_flags = SA_RESTART};
	for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) CHECK(sigaction(numbers[i], &action, NULL) == 0);
}

/* As .NET does, this gives the thread an alternate stack. */
static void begin_thread(char *signal_stack) {
	pthread_attr_t attributes;
	void *low;
	size_t size;
	CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0 && pthread_attr_getstack(&attributes, &low, &size) == 0);
	pthread_attr_destroy(&attributes);
	stack_low = low;
	stack_high = stack_low + size;
	CHECK(sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK}, NULL) == 0);
}

static void mask_all(int how) {
	sigset_t all;
	sigfillset(&all);
	pthread_sigmask(how, &all, NULL);
}

static void aim_at(int thread) {
	pthread_mutex_lock(&aiming);
	target = thread;
	pthread_mutex_unlock(&aiming);
}

static void *hail(void *unused) {
	while (!over) {
		pthread_mutex_lock(&aiming);
		if (target != 0) {
			if (sent == handled && syscall(SYS_tgkill, getpid(), target, SIGRTMIN) == 0) sent++;
			syscall(SYS_tgkill, getpid(), target, SIGUSR1);
			kill(getpid(), SIGWINCH); /* for any thread that does not block it */
		}
		pthread_mutex_unlock(&aiming);
		usleep(1);
	}
	return unused;
}

static void step_in(void) {
	static char signal_stack[SIGNAL_STACK]; /* the targets come one at a time */
	begin_thread(signal_stack);
	mask_all(SIG_UNBLOCK);
	long before = handled;
	aim_at(syscall(SYS_gettid));
	while (handled == before) usleep(1);
}

static void step_out(void) {
	aim_at(0);
	while (handled != sent) usleep(1); /* a lost signal ends in the alarm */
	mask_all(SIG_BLOCK);
}

static void *stand_by(void *unused) {
	step_in();
	while (!loaded) continue;
	step_out();
	return unused;
}

static void *play(void *unused) {
	rk_client client;
	sigset_t mask;
	step_in();
	CHECK(new_client("ws://127.0.0.1/play", NULL, 0, &client, NULL, 0) == RK_OK);
	for (int frame = 0; frame < FRAMES; frame++) CHECK(advance(client, frame / 60.0) == RK_OK);
	CHECK(free_client(client) == RK_OK);
	CHECK(pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0 && sigisemptyset(&mask));
	raise(SIGFPE);
	step_out();
	return unused;
}

static pthread_t start(void *(*run)(void *)) {
	pthread_t thread;
	CHECK(pthread_create(&thread, NULL, run, NULL) == 0);
	return thread;
}

/* The loading thread blocks nothing, so Go's threads get no help from its mask. */
static void load(const char *path) {
	static char signal_stack[SIGNAL_STACK];
	begin_thread(signal_stack);
	mask_all(SIG_UNBLOCK);
	void *library = dlopen(path, RTLD_NOW);
	CHECK(library != NULL);
	mask_all(SIG_BLOCK);
	new_client = dlsym(library, "rk_new");
	advance = dlsym(library, "rk_advance");
	free_client = dlsym(library, "rk_free");
	loaded = true;
}

int main(int count, char **args) {
	CHECK(count == 3);
	alarm(100);
	mask_all(SIG_BLOCK);
	pthread_t sender = start(hail);
	if (strcmp(args[2], "early") == 0) {
		install_handlers();
		pthread_t bystander = start(stand_by);
		while (handled == 0) usleep(1);
		load(args[1]);
		pthread_join(bystander, NULL);
	} else {
		load(args[1]);
		install_handlers();
	}
	for (int i = 0; i < THREADS; i++) pthread_join(start(play), NULL);
	over = true;
	pthread_join(sender, NULL);

	/* Go's own threads cannot block this one. */
	struct sigaction child;
	CHECK(sigaction(SIGCHLD, NULL, &child) == 0 && (child.sa_flags & SA_ONSTACK));
	return 0;
}
