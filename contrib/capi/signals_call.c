//go:build linux && !android

/* Keeps a program's signal handlers off a goroutine's stack during a call. See signals.h. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#include "racekit.h"
#include "signals.h"

/* Go's way in from C. */
void crosscall2(void (*function)(void *), void *frame, int size, size_t context);

/* Go unblocks this signal on any thread that it adopts, for musl's sake. With glibc it is SIGRTMIN, which stops .NET's threads. */
enum { UNBLOCKED_BY_GO = 34 };

__thread bool racekit_in_call __attribute__((tls_model("initial-exec")));
static __thread bool adopted;

/* The program's handler for SIGSEGV, if it was installed over Go's. */
static struct sigaction late_fault;

static void route_fault(int number, siginfo_t *info, void *context) {
	if (racekit_in_call) {
		pthread_sigmask(SIG_BLOCK, &racekit_go_fault.sa_mask, NULL);
		racekit_go_fault.sa_sigaction(number, info, context);
		return;
	}
	if (late_fault.sa_flags & SA_RESETHAND) signal(number, SIG_DFL);
	if (late_fault.sa_flags & SA_SIGINFO) {
		late_fault.sa_sigaction(number, info, context);
	} else {
		late_fault.sa_handler(number);
	}
}

/* A runtime or a crash reporter that starts after the library would take a nil pointer in Go for its own.
 * This steps in front only once: a still later handler passes faults on to route_fault, and the two would call each other for ever. */
static void reclaim_faults(void) {
	static atomic_bool reclaimed;
	struct sigaction action;
	if (reclaimed || !has_handler(&racekit_go_fault) || sigaction(SIGSEGV, NULL, &action) != 0) return;
	if (!has_handler(&action) || action.sa_handler == racekit_go_fault.sa_handler || atomic_exchange(&reclaimed, true)) return;
	late_fault = action;
	action.sa_sigaction = route_fault;
	action.sa_flags = (action.sa_flags | SA_SIGINFO | SA_ONSTACK) & ~SA_RESETHAND;
	sigaction(SIGSEGV, &action, NULL);
}

/* Go adopts a thread in its first call, and keeps it until it ends. So the first call is one that does nothing. */
static void adopt_thread(void) {
	static pthread_mutex_t postponing = PTHREAD_MUTEX_INITIALIZER;
	struct sigaction original;
	pthread_mutex_lock(&postponing);
	bool postponed = racekit_postpone(UNBLOCKED_BY_GO, &original);
	rk_free(0);
	pthread_sigmask(SIG_BLOCK, &racekit_blocked, NULL);
	if (postponed) sigaction(UNBLOCKED_BY_GO, &original, NULL);
	pthread_mutex_unlock(&postponing);
	adopted = true;
}

/* Every exported function enters Go through here: see exports.h. */
__attribute__((visibility("hidden"))) void racekit_call_go(void (*function)(void *), void *frame, int size, size_t context) {
	if (racekit_in_call) {
		crosscall2(function, frame, size, context);
		return;
	}
	sigset_t mask;
	pthread_sigmask(SIG_BLOCK, &racekit_blocked, &mask);
	pthread_sigmask(SIG_UNBLOCK, &racekit_unblocked, NULL);
	racekit_in_call = true;
	racekit_move_shared_handlers(); /* .NET installs one for SIGCHLD when it first needs it */
	reclaim_faults();
	if (!adopted) adopt_thread();
	crosscall2(function, frame, size, context);
	racekit_in_call = false;
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
}
