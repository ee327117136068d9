// How the calls that wait meet signals.
//
// The host collects the signals that come from outside, and ends every wait with EINTR when one arrives. The runtime
// then takes them, runs the handlers, and decides whether the program sees that error or the call begins again.
#include "internal.h"
#include "thread.h"
#include <signal.h>
#include <time.h>

#define SIGNAL_BIT(number) (1ull << ((number) - 1))
#define UNCATCHABLE (SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP))

static inline int is_signal(int number) { return number > 0 && number < _NSIG; }

// What came of delivering signals: a handler ran, and one ran that lacks SA_RESTART.
enum { HANDLED = 1, INTERRUPTED = 2 };

extern struct sigaction __emterp_actions[_NSIG];
extern sigset_t __emterp_pending;
// The signals that the running thread blocks.
#define __emterp_blocked (__emterp_self->blocked)

// Returns the signals that wait for the program or for the running thread.
static inline sigset_t pending_signals(void) { return __emterp_pending | __emterp_self->pending; }

static inline void take_signal(int number) {
  *(__emterp_self->pending & SIGNAL_BIT(number) ? &__emterp_self->pending : &__emterp_pending) &= ~SIGNAL_BIT(number);
}

// Offers the signals that this thread blocks to the others, and returns those that are left.
IF_LINKED sigset_t __emterp_pass_signals(sigset_t signals);

static inline void add_signals(sigset_t signals) { __emterp_pending |= __emterp_pass_signals ? __emterp_pass_signals(signals) : signals; }

// Delivers the pending signals that are not blocked.
int __emterp_deliver_pending(void);

// These are linked only into a program that can get signals from outside.
// Takes what has arrived, and delivers it.
IF_LINKED int __emterp_handle_signals(void);
// Takes what has arrived, and asks the host for the signals that the program now handles, ignores or blocks.
IF_LINKED void __emterp_watch_signals(void);
// Ends the waits of other threads, so that they look at the pending signals.
IF_LINKED void __emterp_nudge_waits(void);
// Whether the program has a handler that a signal from outside could run.
IF_LINKED int __emterp_expects_signals(void);
// Returns EINTR if a signal or a nudge may have come, and 0 when the time is up.
IF_LINKED int __emterp_await_signal(int64_t timeout);

static inline int run_handlers(void) { return __emterp_handle_signals ? __emterp_handle_signals() : 0; }

// Whether a call that SA_RESTART applies to must be made again.
static inline int must_restart(int error) { return error == EINTR && __emterp_handle_signals && !(run_handlers() & INTERRUPTED); }

// Durations are in nanoseconds.
enum { NANOSECONDS = 1000000000, NO_TIMEOUT = -1 };

static inline int is_duration(const struct timespec *time) { return time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < NANOSECONDS; }

static inline int64_t to_nanoseconds(const struct timespec *time) {
  return time->tv_sec >= INT64_MAX / NANOSECONDS ? INT64_MAX : time->tv_sec * NANOSECONDS + time->tv_nsec;
}

static inline struct timespec from_nanoseconds(int64_t time) { return (struct timespec){time / NANOSECONDS, time % NANOSECONDS}; }

static inline int64_t monotonic_now(void) {
  __wasi_timestamp_t now = 0;
  (void)__wasi_clock_time_get(__WASI_CLOCKID_MONOTONIC, 1, &now);
  return now;
}

// Returns what is left of a timeout that began at start.
static inline int64_t time_left(int64_t timeout, int64_t start) {
  if (timeout <= 0) return timeout;
  int64_t passed = monotonic_now() - start;
  return passed < timeout ? timeout - passed : 0;
}

struct pollfd;
__EMTERP_BUILTIN(fd_poll) int __emterp_fd_poll(struct pollfd *list, size_t count, int64_t timeout, int *ready);
