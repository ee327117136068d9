// These replace libc's, so that a signal can cut a sleep short. Its usleep and nanosleep call the first.
#include "signals.h"

__EMTERP_DEFAULT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *rest) {
  if (flags & ~TIMER_ABSTIME || !is_duration(time)) return EINVAL;
  int64_t timeout = to_nanoseconds(time), start = __emterp_handle_signals ? monotonic_now() : 0;
  __wasi_subscription_t wait = {
      .u = {.tag = __WASI_EVENTTYPE_CLOCK, .u.clock = {.id = *(const __wasi_clockid_t *)clock, .timeout = timeout, .flags = flags}}};
  __wasi_event_t event;
  size_t count;
  int error = 0, handled = 0;
  while (!handled && (error = __wasi_poll_oneoff(&wait, &event, 1, &count)) == EINTR && __emterp_handle_signals) {
    if (!flags) wait.u.u.clock.timeout = time_left(timeout, start);
    handled = run_handlers();
  }
  if (handled && rest && !flags) *rest = from_nanoseconds(wait.u.u.clock.timeout);
  if (!error) run_handlers(); // a guest that is resumed late finds both a signal and the end of its sleep
  return error ? error : event.error;
}

__EMTERP_DEFAULT unsigned sleep(unsigned seconds) {
  struct timespec rest = {0};
  clock_nanosleep(CLOCK_REALTIME, 0, &(struct timespec){seconds}, &rest);
  return rest.tv_sec + (rest.tv_nsec >= NANOSECONDS / 2);
}
