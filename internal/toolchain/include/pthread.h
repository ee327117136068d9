/* Locks for a program with one thread. Starting another is an error at compile time. */
#ifndef _PTHREAD_H
#define _PTHREAD_H
#include <emterp.h>
#include <time.h>
#define __NEED_pthread_t
#define __NEED_pthread_attr_t
#define __NEED_pthread_mutex_t
#define __NEED_pthread_mutexattr_t
#define __NEED_pthread_cond_t
#define __NEED_pthread_once_t
#include <bits/alltypes.h>
__EMTERP_BEGIN

#define __EMTERP_NO_THREADS __EMTERP_UNSUPPORTED("threads are unsupported; use the fibers of <emscripten/fiber.h>")
int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *) __EMTERP_NO_THREADS;
int pthread_join(pthread_t, void **) __EMTERP_NO_THREADS;
int pthread_detach(pthread_t) __EMTERP_NO_THREADS;
int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *) __EMTERP_NO_THREADS;

#define PTHREAD_MUTEX_INITIALIZER {{{0}}}
#define PTHREAD_ONCE_INIT 0
int pthread_mutex_init(pthread_mutex_t *, const pthread_mutexattr_t *);
int pthread_mutex_destroy(pthread_mutex_t *);
int pthread_mutex_lock(pthread_mutex_t *);
int pthread_mutex_trylock(pthread_mutex_t *);
int pthread_mutex_unlock(pthread_mutex_t *);
int pthread_once(pthread_once_t *, void (*)(void));

__EMTERP_END
#endif
