// The locks and keys of <threads.h>, on those of POSIX.
#include <threads.h>

#include "thread.h"

static int outcome(int error) { return !error ? thrd_success : error == EBUSY ? thrd_busy : error == ETIMEDOUT ? thrd_timedout : thrd_error; }

#define MUTEX(m) ((pthread_mutex_t *)(m))
#define COND(c) ((pthread_cond_t *)(c))

__EMTERP_DEFAULT int mtx_init(mtx_t *m, int type) {
  return outcome(pthread_mutex_init(MUTEX(m), &(pthread_mutexattr_t){type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL}));
}

__EMTERP_DEFAULT void mtx_destroy(mtx_t *m) {}
__EMTERP_DEFAULT int mtx_lock(mtx_t *m) { return outcome(pthread_mutex_lock(MUTEX(m))); }
__EMTERP_DEFAULT int mtx_trylock(mtx_t *m) { return outcome(pthread_mutex_trylock(MUTEX(m))); }
__EMTERP_DEFAULT int mtx_timedlock(mtx_t *m, const struct timespec *until) { return outcome(pthread_mutex_timedlock(MUTEX(m), until)); }
__EMTERP_DEFAULT int mtx_unlock(mtx_t *m) { return outcome(pthread_mutex_unlock(MUTEX(m))); }

__EMTERP_DEFAULT int cnd_init(cnd_t *c) { return outcome(pthread_cond_init(COND(c), NULL)); }
__EMTERP_DEFAULT void cnd_destroy(cnd_t *c) {}
__EMTERP_DEFAULT int cnd_signal(cnd_t *c) { return outcome(pthread_cond_signal(COND(c))); }
__EMTERP_DEFAULT int cnd_broadcast(cnd_t *c) { return outcome(pthread_cond_broadcast(COND(c))); }
__EMTERP_DEFAULT int cnd_wait(cnd_t *c, mtx_t *m) { return outcome(pthread_cond_wait(COND(c), MUTEX(m))); }
__EMTERP_DEFAULT int cnd_timedwait(cnd_t *c, mtx_t *m, const struct timespec *until) { return outcome(pthread_cond_timedwait(COND(c), MUTEX(m), until)); }

__EMTERP_DEFAULT void call_once(once_flag *once, void (*initialize)(void)) { pthread_once(once, initialize); }
__EMTERP_DEFAULT int tss_create(tss_t *key, tss_dtor_t destroy) { return outcome(pthread_key_create(key, destroy)); }
__EMTERP_DEFAULT void tss_delete(tss_t key) { pthread_key_delete(key); }
__EMTERP_DEFAULT int tss_set(tss_t key, void *value) { return outcome(pthread_setspecific(key, value)); }
__EMTERP_DEFAULT void *tss_get(tss_t key) { return pthread_getspecific(key); }

__EMTERP_DEFAULT thrd_t thrd_current(void) { return pthread_self(); }
__EMTERP_DEFAULT int(thrd_equal)(thrd_t a, thrd_t b) { return a == b; }
__EMTERP_DEFAULT void thrd_yield(void) { sched_yield(); }
