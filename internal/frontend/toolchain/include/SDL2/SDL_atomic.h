/* Atomic variables and spin locks. */
#ifndef SDL_atomic_h_
#define SDL_atomic_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

typedef int SDL_SpinLock;
typedef struct SDL_atomic_t { int value; } SDL_atomic_t;

SDL_bool SDL_AtomicTryLock(SDL_SpinLock *lock);
void SDL_AtomicLock(SDL_SpinLock *lock);
void SDL_AtomicUnlock(SDL_SpinLock *lock);
SDL_bool SDL_AtomicCAS(SDL_atomic_t *atomic, int expected, int value);
int SDL_AtomicSet(SDL_atomic_t *atomic, int value);
int SDL_AtomicGet(SDL_atomic_t *atomic);
int SDL_AtomicAdd(SDL_atomic_t *atomic, int amount);
SDL_bool SDL_AtomicCASPtr(void **atomic, void *expected, void *value);
void *SDL_AtomicSetPtr(void **atomic, void *value);
void *SDL_AtomicGetPtr(void **atomic);
#define SDL_AtomicIncRef(atomic) SDL_AtomicAdd(atomic, 1)
#define SDL_AtomicDecRef(atomic) (SDL_AtomicAdd(atomic, -1) == 1)

/* Threads share one core, so only the compiler can reorder. */
#define SDL_CompilerBarrier() __asm__ __volatile__("" : : : "memory")
#define SDL_MemoryBarrierAcquire() SDL_CompilerBarrier()
#define SDL_MemoryBarrierRelease() SDL_CompilerBarrier()
#define SDL_MemoryBarrierAcquireFunction() SDL_CompilerBarrier()
#define SDL_MemoryBarrierReleaseFunction() SDL_CompilerBarrier()
#define SDL_CPUPauseInstruction() SDL_CompilerBarrier()

__EMTERP_END
#endif
