// Starting and ending threads, on the engine's. Only a program that can start one links this.
#include <string.h>

#include "thread.h"

__attribute__((import_module("wasi"), import_name("thread-spawn"))) int __emterp_spawn(struct __pthread *);
__EMTERP_BUILTIN(futex_wait) int __emterp_futex_wait(int *word, int64_t expected, int64_t timeout, int size);
__EMTERP_BUILTIN(futex_wake) int __emterp_futex_wake(int *word, int count);
__EMTERP_BUILTIN(thread_exit) _Noreturn void __emterp_thread_exit(void);
__EMTERP_BUILTIN(thread_cancel) void __emterp_thread_cancel(int id, void (*when_waiting)(void));
__EMTERP_BUILTIN(thread_word) void __emterp_thread_word(void *address);

extern void *__emterp_stack_base, *__emterp_stack_limit;
// It is defined in a program that has thread_local objects.
__EMTERP_DEFAULT void __emterp_destroy_locals(void);
// It is defined in a program that handles signals.
__EMTERP_DEFAULT void __emterp_nudge_waits(void);

static int others;  // threads beside the main one that have not ended

int __emterp_block(int *word, int expected, int64_t timeout) { return __emterp_futex_wait(word, expected, timeout, sizeof *word); }

void __emterp_unblock(int *word, int count) { __emterp_futex_wake(word, count); }

int __emterp_wait_for_lock(int *word, int expected, const struct timespec *deadline) {
  return __emterp_wait(word, expected, CLOCK_REALTIME, deadline);
}

int __emterp_yield(void) {
  if (others) __emterp_block(&others, others, 0);
  return 0;
}

char *__emterp_locals_start(void);
size_t __emterp_locals_size(void);

// Makes the thread-local variables those at an address, in a new thread.
static inline __attribute__((always_inline)) void move_locals(char *to) {
  uintptr_t base;
  __asm__ volatile(".globaltype __tls_base, i32\nglobal.get __tls_base\nlocal.set %0" : "=r"(base));
  __asm__ volatile("local.get %0\nglobal.set __tls_base" : : "r"(base + (to - __emterp_locals_start())) : "memory");
}

static void *first_locals;  // as no thread has changed them
static size_t locals_alignment;

__attribute__((constructor(1))) static void keep_first_locals(void) {
  enum { LARGEST_ALIGNMENT = 4096 };
  uintptr_t base = (uintptr_t)__emterp_locals_start() | LARGEST_ALIGNMENT;
  locals_alignment = base & -base;
  if (!(first_locals = malloc(__emterp_locals_size() + 1))) abort();
  memcpy(first_locals, __emterp_locals_start(), __emterp_locals_size());
}

static char *aligned(char *address, size_t alignment) { return address + (-(uintptr_t)address & (alignment - 1)); }

// One block holds the thread, its thread-local variables and its stack.
static struct __pthread *allocate(const struct attributes *attributes) {
  enum { STACK_ALIGNMENT = 16, SMALLEST_STACK = 64 << 10 };
  size_t locals_size = __emterp_locals_size(), stack_size = attributes->stack_size;
  if (!attributes->stack && stack_size < SMALLEST_STACK) stack_size = SMALLEST_STACK;
  struct __pthread *thread = malloc(sizeof *thread + locals_alignment + locals_size + (attributes->stack ? 0 : stack_size));
  if (!thread) return NULL;
  char *locals = memcpy(aligned((char *)(thread + 1), locals_alignment), first_locals, locals_size);
  char *stack = attributes->stack ? attributes->stack : locals + locals_size;
  *thread = (struct __pthread){.locals = locals, .stack_limit = stack, .detached = attributes->detached};
  thread->stack_base = aligned(stack + stack_size - STACK_ALIGNMENT, STACK_ALIGNMENT);
  return thread;
}

__EMTERP_DEFAULT int pthread_create(pthread_t *result, const pthread_attr_t *attr, void *(*run)(void *), void *argument) {
  static int begun;
  if (!begun) {
    begun = 1;
    __emterp_thread_word(&errno);
    __emterp_thread_word(&__emterp_self);
    __emterp_thread_word(&__emterp_stack_base);
    __emterp_thread_word(&__emterp_stack_limit);
  }
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  struct __pthread *thread = allocate((const struct attributes *)(attr ? attr : &defaults));
  if (!thread) return EAGAIN;
  thread->run = run, thread->argument = argument, thread->blocked = __emterp_self->blocked;
  if ((thread->id = __emterp_spawn(thread)) < 0) {
    free(thread);
    return EAGAIN;
  }
  thread->previous = &__emterp_main_thread, thread->next = __emterp_main_thread.next;
  if (thread->next) thread->next->previous = thread;
  *result = __emterp_main_thread.next = thread;
  others++;
  return 0;
}

static __attribute__((noinline)) void run_thread(struct __pthread *thread) { pthread_exit(thread->run(thread->argument)); }

// It has no stack until it has set one.
__attribute__((export_name("wasi_thread_start"))) void __emterp_start_thread(int id, struct __pthread *thread) {
  __asm__ volatile(".globaltype __stack_pointer, i32\nlocal.get %0\nglobal.set __stack_pointer" : : "r"(thread->stack_base) : "memory");
  move_locals(thread->locals);
  __emterp_self = thread, __emterp_stack_base = thread->stack_base, __emterp_stack_limit = thread->stack_limit;
  run_thread(thread);
}

// The block of a detached thread is freed by the next that ends, since it holds the stack.
static struct __pthread *last_detached;

__EMTERP_DEFAULT void pthread_exit(void *result) {
  struct __pthread *self = __emterp_self;
  self->cancel_state = PTHREAD_CANCEL_DISABLE;
  while (self->cleanups) __emterp_pop_cleanup(1);
  if (__emterp_destroy_locals) __emterp_destroy_locals();
  __emterp_destroy_values();
  self->result = result, self->ended = 1;
  wake(&self->ended, INT_MAX);
  if (self == &__emterp_main_thread) {
    while (others) __emterp_block(&others, others, -1);
    exit(0);
  }
  if ((self->previous->next = self->next)) self->next->previous = self->previous;
  if (--others == 0) wake(&others, 1);
  if (self->detached) {
    free(last_detached);
    last_detached = self;
  }
  __emterp_thread_exit();
}

static void release(struct __pthread *thread) {
  if (thread != &__emterp_main_thread) free(thread);
}

__EMTERP_DEFAULT int pthread_join(pthread_t thread, void **result) {
  if (thread == __emterp_self) return EDEADLK;
  if (thread->detached || thread->has_joiner) return EINVAL;
  for (heed_cancel(); !thread->ended; heed_cancel()) {
    thread->has_joiner = 1;
    __emterp_wait_cancellably(&thread->ended, 0, CLOCK_REALTIME, NULL);
    thread->has_joiner = 0;
  }
  if (result) *result = thread->result;
  release(thread);
  return 0;
}

__EMTERP_DEFAULT int pthread_detach(pthread_t thread) {
  if (thread->detached) return EINVAL;
  thread->detached = 1;
  if (thread->ended) release(thread);
  return 0;
}

void __emterp_heed_cancel(void) {
  if (__emterp_self->cancel_state == PTHREAD_CANCEL_ENABLE) pthread_exit(PTHREAD_CANCELED);
}

// This runs on top of an import that waits, which the nudge ends with EINTR.
static void heed_interruption(void) {
  heed_cancel();
  if (__emterp_self->pending && __emterp_nudge_waits) __emterp_nudge_waits();
}

void __emterp_interrupt(struct __pthread *thread) {
  __emterp_thread_cancel(thread->id, heed_interruption);
  if (thread->cancellable_wait) wake(thread->cancellable_wait, INT_MAX);
}

// A thread that waits for another does not see signals arrive, so the one that does hands them over.
sigset_t __emterp_pass_signals(sigset_t signals) {
  for (struct __pthread *thread = &__emterp_main_thread; thread && signals & __emterp_self->blocked; thread = thread->next) {
    sigset_t taken = signals & __emterp_self->blocked & ~thread->blocked;
    if (!taken || !thread->cancellable_wait) continue;
    thread->pending |= taken, signals &= ~taken;
    wake(thread->cancellable_wait, INT_MAX);
  }
  return signals;
}

__EMTERP_DEFAULT int pthread_cancel(pthread_t thread) {
  if (thread->ended) return 0;
  thread->cancelled = 1;
  __emterp_interrupt(thread);
  return 0;
}
