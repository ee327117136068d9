// What the files of threads share. Threads switch in the runtime only where it waits, so it needs no atomics.
#pragma once
#include <emterp.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

struct __pthread {
  int id, ended, detached, has_joiner;
  int cancelled, cancel_state, cancel_type;
  // The signals that it blocks, and those that wait for it alone.
  sigset_t blocked, pending;
  // The word that it waits on at a point of cancellation, or null.
  int *cancellable_wait;
  void *(*run)(void *), *argument, *result;
  void *locals, *stack_base, *stack_limit;
  struct __emterp_cleanup *cleanups;
  void **values;  // by key
  struct __pthread *next, *previous;
  char name[16];
};

struct attributes {
  size_t stack_size, guard_size;
  void *stack;
  int detached, scope, inherits, policy, priority;
};
_Static_assert(sizeof(struct attributes) <= sizeof(pthread_attr_t), "");

// Each thread has its own value of this.
extern struct __pthread *__emterp_self;
// The start of the list of threads that have not ended.
extern struct __pthread __emterp_main_thread;

// These are defined only in a program that can start a thread. A timeout is in nanoseconds, or negative.
__EMTERP_DEFAULT int __emterp_block(int *word, int expected, int64_t timeout);
__EMTERP_DEFAULT void __emterp_unblock(int *word, int count);
__EMTERP_DEFAULT int __emterp_wait_for_lock(int *word, int expected, const struct timespec *deadline);
__EMTERP_DEFAULT void __emterp_heed_cancel(void);
// Makes a thread look at its cancellation and its signals, now if it waits, or else when it next does.
__EMTERP_DEFAULT void __emterp_interrupt(struct __pthread *thread);

// Waits once while *word is expected. It returns zero, ETIMEDOUT, or EINVAL for a bad deadline, which may be null.
int __emterp_wait(int *word, int expected, clockid_t clock, const struct timespec *deadline);
// The same, but pthread_cancel or a signal ends it. The caller must then call heed_cancel.
int __emterp_wait_cancellably(int *word, int expected, clockid_t clock, const struct timespec *deadline);
void __emterp_destroy_values(void);

static inline void wake(int *word, int count) {
  if (__emterp_unblock) __emterp_unblock(word, count);
}

static inline int has_signal(void) { return (__emterp_self->pending & ~__emterp_self->blocked) != 0; }

static inline void heed_cancel(void) {
  if (__emterp_self->cancelled) __emterp_heed_cancel();
}
