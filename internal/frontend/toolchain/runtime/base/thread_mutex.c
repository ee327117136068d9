// Mutexes, spin locks and pthread_once.
#include "thread.h"

struct mutex {
  int type, depth, owner, waiters;
  // A waiter has been woken and has found it taken again. So the next to unlock it lets the others run.
  int starved;
};
_Static_assert(sizeof(struct mutex) <= sizeof(pthread_mutex_t), "");

// Without a second thread no lock needs to wait, and a program that only locks needs no import.
static int wait_for_lock(int *word, int expected, const struct timespec *deadline) {
  if (!__emterp_block) return EDEADLK;
  return __emterp_wait_for_lock(word, expected, deadline);
}

__EMTERP_DEFAULT int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
  *(struct mutex *)mutex = (struct mutex){.type = attributes ? attributes->__attr : PTHREAD_MUTEX_DEFAULT};
  return 0;
}

__EMTERP_DEFAULT int pthread_mutex_destroy(pthread_mutex_t *mutex) { return ((struct mutex *)mutex)->owner ? EBUSY : 0; }

static inline int take(struct mutex *m) {
  if (m->owner && (m->type != PTHREAD_MUTEX_RECURSIVE || m->owner != __emterp_self->id)) return EBUSY;
  m->owner = __emterp_self->id;
  m->depth++;
  return 0;
}

static __attribute__((noinline)) int take_later(struct mutex *m, const struct timespec *deadline) {
  if (m->type == PTHREAD_MUTEX_ERRORCHECK && m->owner == __emterp_self->id) return EDEADLK;
  for (;; m->starved = 1) {
    m->waiters++;
    int error = wait_for_lock(&m->owner, m->owner, deadline);
    m->waiters--;
    if (take(m) == 0) return 0;
    if (error) return error;
  }
}

__EMTERP_DEFAULT int pthread_mutex_trylock(pthread_mutex_t *mutex) { return take((struct mutex *)mutex); }

__EMTERP_DEFAULT int pthread_mutex_lock(pthread_mutex_t *mutex) {
  return take((struct mutex *)mutex) ? take_later((struct mutex *)mutex, NULL) : 0;
}

__EMTERP_DEFAULT int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
  return take((struct mutex *)mutex) ? take_later((struct mutex *)mutex, deadline) : 0;
}

static __attribute__((noinline)) void pass_on(struct mutex *m) {
  int starved = m->starved, nothing = 0;
  m->starved = 0;
  wake(&m->owner, 1);
  if (starved) __emterp_block(&nothing, 0, 0);
}

__EMTERP_DEFAULT int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  struct mutex *m = (struct mutex *)mutex;
  if (m->owner != __emterp_self->id && (m->type != PTHREAD_MUTEX_NORMAL || !m->owner)) return EPERM;
  if (--m->depth > 0) return 0;
  m->owner = 0;
  if (m->waiters) pass_on(m);
  return 0;
}

__EMTERP_DEFAULT int pthread_mutexattr_init(pthread_mutexattr_t *attributes) { return attributes->__attr = 0; }
__EMTERP_DEFAULT int pthread_mutexattr_destroy(pthread_mutexattr_t *attributes) { return 0; }
__EMTERP_DEFAULT int pthread_mutexattr_gettype(const pthread_mutexattr_t *attributes, int *type) { return *type = attributes->__attr, 0; }
__EMTERP_DEFAULT int pthread_mutexattr_setpshared(pthread_mutexattr_t *attributes, int shared) { return (unsigned)shared > 1 ? EINVAL : 0; }

__EMTERP_DEFAULT int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int type) {
  return (unsigned)type > PTHREAD_MUTEX_ERRORCHECK ? EINVAL : (attributes->__attr = type, 0);
}

// Spinning is of no use on one core, so these wait.
enum { FREE, TAKEN, WANTED, DONE };

__EMTERP_DEFAULT int pthread_spin_init(pthread_spinlock_t *lock, int shared) { return *lock = FREE; }
__EMTERP_DEFAULT int pthread_spin_destroy(pthread_spinlock_t *lock) { return 0; }
__EMTERP_DEFAULT int pthread_spin_trylock(pthread_spinlock_t *lock) { return *lock != FREE ? EBUSY : (*lock = TAKEN, 0); }

__EMTERP_DEFAULT int pthread_spin_lock(pthread_spinlock_t *lock) {
  while (*lock == TAKEN || *lock == WANTED) {
    int error = wait_for_lock(lock, *lock = WANTED, NULL);
    if (error) return error;
  }
  if (*lock == FREE) *lock = TAKEN;
  return 0;
}

static void release(int *lock, int state) {
  int was = *lock;
  *lock = state;
  if (was == WANTED) wake(lock, INT_MAX);
}

__EMTERP_DEFAULT int pthread_spin_unlock(pthread_spinlock_t *lock) { return release(lock, FREE), 0; }

static void abandon_once(void *once) { release(once, FREE); }

__EMTERP_DEFAULT int pthread_once(pthread_once_t *once, void (*initialize)(void)) {
  int error = *once == DONE ? 0 : pthread_spin_lock(once);
  if (error || *once == DONE) return error;
  pthread_cleanup_push(abandon_once, once);
  initialize();
  pthread_cleanup_pop(0);
  release(once, DONE);
  return 0;
}
