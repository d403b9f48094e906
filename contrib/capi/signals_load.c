//go:build linux && !android

/* Undoes what Go does to a program's signal handlers as the library loads. See signals.h. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "signals.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* An instruction causes these, and blocking one would make it fatal. Of them, sound Go code causes only SIGSEGV. */
static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};

/* Go unblocks the first two on its own threads, and handles the third. So their handlers do need the alternate stack. */
static const int shared[] = {SIGCHLD, SIGPROF, SIGPIPE};

sigset_t racekit_blocked, racekit_unblocked;
struct sigaction racekit_go_fault;

static struct sigaction originals[NSIG];
static bool postponed[NSIG];
static sigset_t loader_mask;

/* Queues the signal again for this thread. In a call it is then blocked, and elsewhere it comes back after a pause. */
static void send_again(int number, siginfo_t *info, void *context) {
	int saved_errno = errno;
	if (racekit_in_call) {
		sigaddset(&((ucontext_t *)context)->uc_sigmask, number);
	} else {
		nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
	}
	syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, info);
	errno = saved_errno;
}

bool racekit_postpone(int number, struct sigaction *original) {
	if (sigaction(number, NULL, original) != 0 || !has_handler(original) || (original->sa_flags & SA_ONSTACK)) return false;
	struct sigaction waiting = {.sa_sigaction = send_again, .sa_flags = SA_SIGINFO | SA_ONSTACK | (original->sa_flags & SA_RESTART)};
	sigfillset(&waiting.sa_mask);
	return sigaction(number, &waiting, NULL) == 0;
}

void racekit_move_shared_handlers(void) {
	for (size_t i = 0; i < COUNT(shared); i++) {
		struct sigaction action;
		if (sigaction(shared[i], NULL, &action) != 0 || !has_handler(&action) || (action.sa_flags & SA_ONSTACK)) continue;
		action.sa_flags |= SA_ONSTACK;
		sigaction(shared[i], &action, NULL);
	}
}

/* Go makes its panics of SIGSEGV, and interrupts its goroutines with SIGURG. */
static bool go_needs(int number) {
	for (size_t i = 0; i < COUNT(shared); i++) {
		if (number == shared[i]) return true;
	}
	return number == SIGSEGV || number == SIGURG;
}

static void choose_masks(void) {
	sigemptyset(&racekit_unblocked);
	sigaddset(&racekit_unblocked, SIGURG);
	for (size_t i = 0; i < COUNT(faults); i++) sigaddset(&racekit_unblocked, faults[i]);

	sigfillset(&racekit_blocked);
	for (int number = 1; number < NSIG; number++) {
		if (go_needs(number) || sigismember(&racekit_unblocked, number) == 1) sigdelset(&racekit_blocked, number);
	}
}

/* The priority puts this before Go's constructor. Other threads are running, so no handler may be on the wrong stack even briefly. */
__attribute__((constructor(101))) static void before_go(void) {
	choose_masks();
	pthread_sigmask(SIG_BLOCK, &racekit_blocked, &loader_mask); /* Go's own threads inherit this */

	sigaction(SIGSEGV, NULL, &originals[SIGSEGV]);
	for (int number = 1; number < NSIG; number++) {
		if (!go_needs(number)) postponed[number] = racekit_postpone(number, &originals[number]);
	}
}

/* Go passes on a fault that is not its own with every signal blocked. .NET's handler throws an exception instead of returning,
 * so they would stay blocked, and the thread's next division by zero would end the process. */
static void pass_on_faults_with_their_own_mask(void) {
	struct sigaction action;
	if (sigaction(SIGSEGV, NULL, &action) != 0 || action.sa_handler == originals[SIGSEGV].sa_handler) return;
	racekit_go_fault = action;
	if (!has_handler(&originals[SIGSEGV])) return;
	action.sa_mask = originals[SIGSEGV].sa_mask;
	sigaddset(&action.sa_mask, SIGURG); /* Go's handlers must not interrupt each other */
	sigaction(SIGSEGV, &action, NULL);
}

/* Go's object is linked first, so this runs after its constructor, which is where it sets up its signals. */
__attribute__((constructor)) static void after_go(void) {
	pass_on_faults_with_their_own_mask();
	for (int number = 1; number < NSIG; number++) {
		if (postponed[number]) sigaction(number, &originals[number], NULL);
	}
	pthread_sigmask(SIG_SETMASK, &loader_mask, NULL);
}
