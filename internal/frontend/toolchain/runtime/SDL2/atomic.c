// Atomic variables. Threads do not switch in these functions, so plain reads and writes will do.
#include <sched.h>

#include "internal.h"

SDL_bool SDL_AtomicTryLock(SDL_SpinLock *lock) {
  if (*lock) return SDL_FALSE;
  *lock = 1;
  return SDL_TRUE;
}

void SDL_AtomicLock(SDL_SpinLock *lock) {
  while (!SDL_AtomicTryLock(lock)) sched_yield();
}

void SDL_AtomicUnlock(SDL_SpinLock *lock) { *lock = 0; }
int SDL_AtomicGet(SDL_atomic_t *atomic) { return atomic->value; }
int SDL_AtomicAdd(SDL_atomic_t *atomic, int amount) { return SDL_AtomicSet(atomic, (unsigned)atomic->value + amount); }
void *SDL_AtomicGetPtr(void **atomic) { return *atomic; }

int SDL_AtomicSet(SDL_atomic_t *atomic, int value) {
  int old = atomic->value;
  atomic->value = value;
  return old;
}

void *SDL_AtomicSetPtr(void **atomic, void *value) {
  void *old = *atomic;
  *atomic = value;
  return old;
}

SDL_bool SDL_AtomicCAS(SDL_atomic_t *atomic, int expected, int value) {
  if (atomic->value != expected) return SDL_FALSE;
  atomic->value = value;
  return SDL_TRUE;
}

SDL_bool SDL_AtomicCASPtr(void **atomic, void *expected, void *value) {
  if (*atomic != expected) return SDL_FALSE;
  *atomic = value;
  return SDL_TRUE;
}
