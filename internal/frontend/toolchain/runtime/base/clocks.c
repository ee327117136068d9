// These replace libc's, so that a program that watches the clock gets its signals.
#include "signals.h"
#include <sys/time.h>

static int read_clock(__wasi_clockid_t id, struct timespec *time) {
  run_handlers();
  __wasi_timestamp_t now = 0;
  int error = __wasi_clock_time_get(id, 1, &now);
  *time = from_nanoseconds(now);
  return result(error);
}

__EMTERP_DEFAULT int clock_gettime(clockid_t clock, struct timespec *time) { return read_clock(*(const __wasi_clockid_t *)clock, time); }

__EMTERP_DEFAULT int gettimeofday(struct timeval *time, void *zone) {
  struct timespec now;
  int status = read_clock(__WASI_CLOCKID_REALTIME, &now);
  if (time) *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  if (zone) *(struct timezone *)zone = (struct timezone){0};
  return status;
}

__EMTERP_DEFAULT time_t time(time_t *copy) {
  struct timespec now;
  read_clock(__WASI_CLOCKID_REALTIME, &now);
  if (copy) *copy = now.tv_sec;
  return now.tv_sec;
}
