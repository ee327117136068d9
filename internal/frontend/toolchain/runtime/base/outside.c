// Signals from outside the program: asking for them, timers, and waiting.
#include "signals.h"
#include <sys/time.h>

struct timer {
  int64_t left, interval;
};

__EMTERP_BUILTIN(signal_watch) int __emterp_signal_watch(sigset_t wanted);
__EMTERP_BUILTIN(signal_take) int __emterp_signal_take(sigset_t *arrived);
__EMTERP_BUILTIN(signal_nudge) int __emterp_signal_nudge(void);
// Without a setting it only reads the timer.
__EMTERP_BUILTIN(timer_set) int __emterp_timer_set(int which, const struct timer *setting, struct timer *old);

static sigset_t watched, claimed, ignored, ever_blocked;
// Whether anything can have arrived. It stays set, since a signal may be on its way when the program stops asking for it.
static int has_asked;

static void take_arrivals(void) {
  sigset_t arrived = 0;
  if (has_asked) __emterp_signal_take(&arrived);
  add_signals(arrived);
}

// A signal that was once blocked stays watched, which spares most changes of the mask a call.
void __emterp_watch_signals(void) {
  ever_blocked |= __emterp_blocked;
  sigset_t wanted = claimed | ever_blocked;
  if (wanted != watched) __emterp_signal_watch(wanted);
  watched = wanted;
  has_asked |= wanted != 0;
  take_arrivals();
}

int __emterp_handle_signals(void) {
  take_arrivals();
  return pending_signals() ? __emterp_deliver_pending() : 0;
}

void __emterp_nudge_waits(void) { __emterp_signal_nudge(); }

int __emterp_expects_signals(void) {
  const sigset_t faults = SIGNAL_BIT(SIGABRT) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGILL) | SIGNAL_BIT(SIGPIPE) | SIGNAL_BIT(SIGSEGV);
  return (claimed & ~ignored & ~faults) != 0;
}

static int set_action(int number, const struct sigaction *action, struct sigaction *old) {
  if (!is_signal(number) || (action && SIGNAL_BIT(number) & UNCATCHABLE)) return result(EINVAL);
  struct sigaction previous = __emterp_actions[number];
  if (action) {
    __emterp_handle_signals(); // what has come so far belongs to the old action
    __emterp_actions[number] = *action;
    claimed = action->sa_handler == SIG_DFL ? claimed & ~SIGNAL_BIT(number) : claimed | SIGNAL_BIT(number);
    ignored = action->sa_handler == SIG_IGN ? ignored | SIGNAL_BIT(number) : ignored & ~SIGNAL_BIT(number);
    __emterp_watch_signals();
    if (action->sa_handler == SIG_IGN) __emterp_pending &= ~SIGNAL_BIT(number);
  }
  if (old) *old = previous;
  return 0;
}

__EMTERP_DEFAULT int sigaction(int number, const struct sigaction *action, struct sigaction *old) { return set_action(number, action, old); }

// The signals whose handlers siginterrupt has told not to restart calls.
static sigset_t interrupting;

// The signal stays unblocked in its handler, which may then leave by longjmp.
__EMTERP_DEFAULT void (*signal(int number, void (*handler)(int)))(int) {
  int restarts = is_signal(number) && !(interrupting & SIGNAL_BIT(number));
  struct sigaction action = {.sa_handler = handler, .sa_flags = restarts ? SA_NODEFER | SA_RESTART : SA_NODEFER}, old;
  return set_action(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

__EMTERP_DEFAULT void (*bsd_signal(int number, void (*handler)(int)))(int) { return signal(number, handler); }

__EMTERP_DEFAULT int siginterrupt(int number, int on) {
  if (!is_signal(number)) return result(EINVAL);
  int *flags = &__emterp_actions[number].sa_flags;
  *flags = on ? *flags & ~SA_RESTART : *flags | SA_RESTART;
  interrupting = on ? interrupting | SIGNAL_BIT(number) : interrupting & ~SIGNAL_BIT(number);
  return 0;
}

int __emterp_await_signal(int64_t timeout) {
  int ready;
  return __emterp_fd_poll(NULL, 0, timeout, &ready);
}

static int await_handler(void) {
  while (!__emterp_handle_signals()) __emterp_await_signal(NO_TIMEOUT);
  return result(EINTR);
}

__EMTERP_DEFAULT int pause(void) { return await_handler(); }

__EMTERP_DEFAULT int sigsuspend(const sigset_t *mask) {
  sigset_t before = __emterp_blocked;
  __emterp_blocked = *mask & ~UNCATCHABLE;
  await_handler();
  sigprocmask(SIG_SETMASK, &before, NULL);
  return result(EINTR);
}

__EMTERP_DEFAULT int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *limit) {
  if (limit && !is_duration(limit)) return result(EINVAL);
  int64_t timeout = limit ? to_nanoseconds(limit) : NO_TIMEOUT, start = monotonic_now();
  ever_blocked |= *set & ~UNCATCHABLE;
  for (__emterp_watch_signals(); !(pending_signals() & *set); take_arrivals()) {
    if (__emterp_deliver_pending()) return result(EINTR);
    if (__emterp_await_signal(time_left(timeout, start)) != EINTR) return result(EAGAIN);
  }
  int number = __builtin_ctzll(pending_signals() & *set) + 1;
  take_signal(number);
  if (info) *info = (siginfo_t){.si_signo = number, .si_pid = getpid(), .si_uid = GUEST_ID};
  return number;
}

__EMTERP_DEFAULT int sigwaitinfo(const sigset_t *set, siginfo_t *info) { return sigtimedwait(set, info, NULL); }

__EMTERP_DEFAULT int sigwait(const sigset_t *set, int *number) {
  do *number = sigtimedwait(set, NULL, NULL);
  while (*number < 0);
  return 0;
}

// Rounds up, since zero means that a timer is off.
static struct timeval to_timeval(int64_t nanoseconds) {
  int64_t microseconds = nanoseconds / 1000 + (nanoseconds % 1000 != 0);
  return (struct timeval){microseconds / 1000000, microseconds % 1000000};
}

static int64_t from_timeval(struct timeval time) {
  if (time.tv_sec < 0 || time.tv_usec < 0 || time.tv_usec >= 1000000) return -1;
  return to_nanoseconds(&(struct timespec){time.tv_sec, time.tv_usec * 1000});
}

static int set_timer(int which, const struct itimerval *value, struct itimerval *old) {
  struct timer setting, previous;
  if (value) setting = (struct timer){from_timeval(value->it_value), from_timeval(value->it_interval)};
  if (result(__emterp_timer_set(which, value ? &setting : NULL, &previous))) return -1;
  if (old) *old = (struct itimerval){.it_value = to_timeval(previous.left), .it_interval = to_timeval(previous.interval)};
  has_asked = 1;
  __emterp_handle_signals();
  return 0;
}

__EMTERP_DEFAULT int getitimer(int which, struct itimerval *value) { return set_timer(which, NULL, value); }

__EMTERP_DEFAULT int setitimer(int which, const struct itimerval *value, struct itimerval *old) {
  return set_timer(which, value ? value : &(struct itimerval){0}, old);
}

__EMTERP_DEFAULT unsigned alarm(unsigned seconds) {
  struct itimerval old = {0};
  set_timer(ITIMER_REAL, &(struct itimerval){.it_value = {seconds}}, &old);
  return old.it_value.tv_sec + (old.it_value.tv_usec >= 500000 || (old.it_value.tv_sec == 0 && old.it_value.tv_usec > 0));
}

__EMTERP_DEFAULT unsigned ualarm(unsigned first, unsigned interval) {
  struct itimerval old, value = {.it_value = {0, first}, .it_interval = {0, interval}};
  return set_timer(ITIMER_REAL, &value, &old) ? -1 : old.it_value.tv_sec * 1000000 + old.it_value.tv_usec;
}
