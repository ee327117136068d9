// Conditions, read-write locks and barriers.
#include "thread.h"

struct condition {
  int signals, is_monotonic;
  // Waiters that have not been signalled, at most. They do not touch the condition afterwards, since it may be gone by then.
  int waiters;
};

__EMTERP_DEFAULT int pthread_cond_init(pthread_cond_t *cond, const pthread_condattr_t *attributes) {
  *(struct condition *)cond = (struct condition){.is_monotonic = attributes && attributes->__attr};
  return 0;
}

__EMTERP_DEFAULT int pthread_cond_destroy(pthread_cond_t *cond) { return 0; }

__EMTERP_DEFAULT int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex, const struct timespec *deadline) {
  struct condition *c = (struct condition *)cond;
  clockid_t clock = c->is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME;
  int seen = c->signals;
  c->waiters += c->waiters < INT_MAX;
  int error = pthread_mutex_unlock(mutex);
  if (error) return error;
  error = __emterp_wait_cancellably(&c->signals, seen, clock, deadline);
  pthread_mutex_lock(mutex);
  heed_cancel();
  return error;
}

__EMTERP_DEFAULT int pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex) { return pthread_cond_timedwait(cond, mutex, NULL); }

static int notify(struct condition *c, int count) {
  if (c->waiters == 0) return 0;
  c->waiters = c->waiters > count ? c->waiters - count : 0;
  c->signals = (unsigned)c->signals + 1;
  wake(&c->signals, count);
  return 0;
}

__EMTERP_DEFAULT int pthread_cond_signal(pthread_cond_t *cond) { return notify((struct condition *)cond, 1); }
__EMTERP_DEFAULT int pthread_cond_broadcast(pthread_cond_t *cond) { return notify((struct condition *)cond, INT_MAX); }
__EMTERP_DEFAULT int pthread_condattr_init(pthread_condattr_t *attributes) { return attributes->__attr = 0; }
__EMTERP_DEFAULT int pthread_condattr_destroy(pthread_condattr_t *attributes) { return 0; }
__EMTERP_DEFAULT int pthread_condattr_setpshared(pthread_condattr_t *attributes, int shared) { return (unsigned)shared > 1 ? EINVAL : 0; }

__EMTERP_DEFAULT int pthread_condattr_getclock(const pthread_condattr_t *attributes, clockid_t *clock) {
  *clock = attributes->__attr ? CLOCK_MONOTONIC : CLOCK_REALTIME;
  return 0;
}

__EMTERP_DEFAULT int pthread_condattr_setclock(pthread_condattr_t *attributes, clockid_t clock) {
  if (clock != CLOCK_MONOTONIC && clock != CLOCK_REALTIME) return EINVAL;
  attributes->__attr = clock == CLOCK_MONOTONIC;
  return 0;
}

// As in glibc, a reader does not wait for a writer that is itself waiting.
struct rwlock {
  int holders, writer, waiters;
};

__EMTERP_DEFAULT int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes) {
  *(struct rwlock *)lock = (struct rwlock){0};
  return 0;
}

__EMTERP_DEFAULT int pthread_rwlock_destroy(pthread_rwlock_t *lock) { return 0; }
__EMTERP_DEFAULT int pthread_rwlockattr_init(pthread_rwlockattr_t *attributes) { return 0; }
__EMTERP_DEFAULT int pthread_rwlockattr_destroy(pthread_rwlockattr_t *attributes) { return 0; }

static int try_rwlock(pthread_rwlock_t *lock, int writes) {
  struct rwlock *l = (struct rwlock *)lock;
  if (l->writer || (writes && l->holders)) return EBUSY;
  l->holders++;
  l->writer = writes ? __emterp_self->id : 0;
  return 0;
}

static int take_rwlock(pthread_rwlock_t *lock, int writes, const struct timespec *deadline) {
  struct rwlock *l = (struct rwlock *)lock;
  while (try_rwlock(lock, writes)) {
    if (l->writer == __emterp_self->id) return EDEADLK;
    l->waiters++;
    int error = __emterp_wait(&l->holders, l->holders, CLOCK_REALTIME, deadline);
    l->waiters--;
    if (error) return error;
  }
  return 0;
}

__EMTERP_DEFAULT int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) { return try_rwlock(lock, 0); }
__EMTERP_DEFAULT int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) { return try_rwlock(lock, 1); }
__EMTERP_DEFAULT int pthread_rwlock_rdlock(pthread_rwlock_t *lock) { return take_rwlock(lock, 0, NULL); }
__EMTERP_DEFAULT int pthread_rwlock_wrlock(pthread_rwlock_t *lock) { return take_rwlock(lock, 1, NULL); }
__EMTERP_DEFAULT int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *until) { return take_rwlock(lock, 0, until); }
__EMTERP_DEFAULT int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *until) { return take_rwlock(lock, 1, until); }

__EMTERP_DEFAULT int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
  struct rwlock *l = (struct rwlock *)lock;
  if (l->holders == 0) return EPERM;
  l->writer = 0;
  if (--l->holders == 0 && l->waiters) {
    wake(&l->holders, INT_MAX);
    sched_yield();  // or one that takes it again at once could keep it for ever
  }
  return 0;
}

struct barrier {
  int count, arrived;
};

__EMTERP_DEFAULT int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *attributes, unsigned count) {
  if (count == 0 || count > INT_MAX) return EINVAL;
  *(struct barrier *)barrier = (struct barrier){.count = count};
  return 0;
}

__EMTERP_DEFAULT int pthread_barrier_destroy(pthread_barrier_t *barrier) { return ((struct barrier *)barrier)->arrived ? EBUSY : 0; }
__EMTERP_DEFAULT int pthread_barrierattr_init(pthread_barrierattr_t *attributes) { return 0; }
__EMTERP_DEFAULT int pthread_barrierattr_destroy(pthread_barrierattr_t *attributes) { return 0; }

// Nothing else wakes this word, so a waiter need not look at a barrier that may be gone.
__EMTERP_DEFAULT int pthread_barrier_wait(pthread_barrier_t *barrier) {
  struct barrier *b = (struct barrier *)barrier;
  if (++b->arrived < b->count) return __emterp_wait(&b->count, b->count, CLOCK_REALTIME, NULL);
  b->arrived = 0;
  wake(&b->count, INT_MAX);
  return PTHREAD_BARRIER_SERIAL_THREAD;
}
