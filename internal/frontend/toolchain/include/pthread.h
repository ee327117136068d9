/* Locks for a program with one thread. Starting another is an error at compile time. */
#ifndef EMTERP_PTHREAD_H
#define EMTERP_PTHREAD_H
#include <emterp.h>

/* Recent versions of wasi-libc have the header, and their libc++ needs all of it. */
#if __has_include_next(<pthread.h>)
#include_next <pthread.h>
#undef pthread_create
#undef pthread_join
#undef pthread_detach
#else
#include <time.h>
#define __NEED_pthread_t
#define __NEED_pthread_attr_t
#define __NEED_pthread_mutex_t
#define __NEED_pthread_mutexattr_t
#define __NEED_pthread_once_t
#include <bits/alltypes.h>
#define PTHREAD_MUTEX_INITIALIZER {{{0}}}
#define PTHREAD_ONCE_INIT 0
#endif
__EMTERP_BEGIN

#define __EMTERP_NO_THREADS __EMTERP_UNSUPPORTED("threads are unsupported; use the fibers of <emscripten/fiber.h>")
/* Renamed, because only a function's first declaration can carry the error. */
#define pthread_create __emterp_pthread_create
#define pthread_join __emterp_pthread_join
#define pthread_detach __emterp_pthread_detach
int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *) __EMTERP_NO_THREADS;
int pthread_join(pthread_t, void **) __EMTERP_NO_THREADS;
int pthread_detach(pthread_t) __EMTERP_NO_THREADS;

int pthread_mutex_init(pthread_mutex_t *, const pthread_mutexattr_t *);
int pthread_mutex_destroy(pthread_mutex_t *);
int pthread_mutex_lock(pthread_mutex_t *);
int pthread_mutex_trylock(pthread_mutex_t *);
int pthread_mutex_unlock(pthread_mutex_t *);
int pthread_once(pthread_once_t *, void (*)(void));

__EMTERP_END
#endif
