// Waiting for another thread, or for a deadline.
#include <unistd.h>

#include "thread.h"

// It is defined in a program that can send or get a signal.
__EMTERP_DEFAULT int __emterp_deliver_pending(void);

enum { BILLION = 1000000000, FUTEX_TIMED_OUT = 2 };

int __emterp_wait(int *word, int expected, clockid_t clock, const struct timespec *deadline) {
  int64_t timeout = -1;
  if (deadline) {
    struct timespec now;
    if (deadline->tv_nsec < 0 || deadline->tv_nsec >= BILLION) return EINVAL;
    clock_gettime(clock, &now);
    if (deadline->tv_sec < now.tv_sec) return ETIMEDOUT;
    int64_t seconds = deadline->tv_sec - now.tv_sec;
    timeout = seconds > INT64_MAX / BILLION - 2 ? INT64_MAX : seconds * BILLION + (deadline->tv_nsec - now.tv_nsec);
    if (timeout <= 0) return ETIMEDOUT;
  }
  if (__emterp_block) return __emterp_block(word, expected, timeout) == FUTEX_TIMED_OUT ? ETIMEDOUT : 0;
  if (!deadline) {
    static const char message[] = "deadlock: the only thread waits for another\n";
    write(STDERR_FILENO, message, sizeof message - 1);
    abort();
  }
  return nanosleep(&(struct timespec){timeout / BILLION, timeout % BILLION}, NULL) == 0 ? ETIMEDOUT : 0;
}

int __emterp_wait_cancellably(int *word, int expected, clockid_t clock, const struct timespec *deadline) {
  struct __pthread *self = __emterp_self;
  if (self->cancelled && self->cancel_state == PTHREAD_CANCEL_ENABLE) return 0;
  self->cancellable_wait = word;
  int error = has_signal() ? 0 : __emterp_wait(word, expected, clock, deadline);
  self->cancellable_wait = NULL;
  if (has_signal()) __emterp_deliver_pending();
  return error;
}
