// Semaphores, which threads and signal handlers can post.
#include <semaphore.h>

#include "signals.h"

struct semaphore {
  int value, waiters;
  int listeners;  // waiters that a signal can reach, and only a nudge can wake
};

__EMTERP_DEFAULT int sem_init(sem_t *sem, int shared, unsigned value) {
  if (value > INT_MAX) return result(EINVAL);
  *(struct semaphore *)sem = (struct semaphore){.value = value};
  return 0;
}

__EMTERP_DEFAULT int sem_destroy(sem_t *sem) { return 0; }
__EMTERP_DEFAULT int sem_getvalue(sem_t *sem, int *value) { return *value = ((struct semaphore *)sem)->value, 0; }

__EMTERP_DEFAULT int sem_trywait(sem_t *sem) {
  struct semaphore *s = (struct semaphore *)sem;
  return s->value > 0 ? (s->value--, 0) : result(EAGAIN);
}

static int wait_for_thread(struct semaphore *s, const struct timespec *deadline) {
  s->waiters++;
  int error = __emterp_wait_cancellably(&s->value, 0, CLOCK_REALTIME, deadline);
  s->waiters--;
  return error;
}

// A handler may post, so this wait is no deadlock even if every thread is in one.
static int wait_for_thread_or_signal(struct semaphore *s, const struct timespec *deadline) {
  int64_t timeout = NO_TIMEOUT;
  if (deadline) {
    struct timespec now;
    if (deadline->tv_nsec < 0 || deadline->tv_nsec >= NANOSECONDS) return EINVAL;
    clock_gettime(CLOCK_REALTIME, &now);
    if (deadline->tv_sec < 0 || (timeout = to_nanoseconds(deadline) - to_nanoseconds(&now)) <= 0) return ETIMEDOUT;
  }
  int handled = run_handlers();
  if (!handled) {
    s->listeners++;
    int error = __emterp_await_signal(timeout);
    s->listeners--;
    if (error != EINTR) return ETIMEDOUT;
    handled = run_handlers();
  }
  return handled & INTERRUPTED ? EINTR : 0;
}

__EMTERP_DEFAULT int sem_timedwait(sem_t *sem, const struct timespec *deadline) {
  struct semaphore *s = (struct semaphore *)sem;
  for (heed_cancel(); s->value == 0; heed_cancel()) {
    int listens = __emterp_expects_signals && __emterp_expects_signals();
    int error = listens ? wait_for_thread_or_signal(s, deadline) : wait_for_thread(s, deadline);
    if (error && s->value == 0) return result(error);
  }
  s->value--;
  return 0;
}

__EMTERP_DEFAULT int sem_wait(sem_t *sem) { return sem_timedwait(sem, NULL); }

__EMTERP_DEFAULT int sem_post(sem_t *sem) {
  struct semaphore *s = (struct semaphore *)sem;
  if (s->value == INT_MAX) return result(EOVERFLOW);
  s->value++;
  if (s->waiters) wake(&s->value, 1);
  if (s->listeners) __emterp_nudge_waits();
  return 0;
}
