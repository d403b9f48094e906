/* Keeps a program's signal handlers and Go's runtime out of each other's way, on Linux.
 *
 * A goroutine's stack is too small for a handler, so Go moves every handler that it finds to the alternate stack. That one is
 * too small for .NET's handlers. So the handlers stay as the program made them (signals_load.c), and their signals are blocked
 * wherever Go code runs (signals_call.c). */
#ifndef RACEKIT_SIGNALS_H
#define RACEKIT_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Whether this thread is in a call of the library. With this model a handler can read it without allocating. */
extern __thread bool racekit_in_call __attribute__((tls_model("initial-exec")));

/* The signals that must be blocked while Go code runs, and those that must not be. */
extern sigset_t racekit_blocked, racekit_unblocked;

/* Go's handler for SIGSEGV, which turns a nil pointer into a panic. It is zero if Go had not started when the library loaded. */
extern struct sigaction racekit_go_fault;

static inline bool has_handler(const struct sigaction *action) {
	return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

/* Makes a signal wait, on every thread, if its handler needs the thread's own stack. Returns whether it has.
 * If so, the wait lasts until the caller installs *original again, which it must do soon. */
bool racekit_postpone(int number, struct sigaction *original);

/* Moves to the alternate stack the handlers of the signals that Go's own threads do not block. */
void racekit_move_shared_handlers(void);

#pragma GCC visibility pop

#endif
