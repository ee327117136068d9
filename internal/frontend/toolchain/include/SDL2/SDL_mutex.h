/* Mutexes, which are recursive, conditions and semaphores. */
#ifndef SDL_mutex_h_
#define SDL_mutex_h_
#include "SDL_error.h"
__EMTERP_BEGIN

typedef struct SDL_mutex SDL_mutex;
typedef struct SDL_cond SDL_cond;
typedef struct SDL_semaphore SDL_sem;

#define SDL_MUTEX_TIMEDOUT 1
#define SDL_MUTEX_MAXWAIT (~(Uint32)0)
#define SDL_mutexP(mutex) SDL_LockMutex(mutex)
#define SDL_mutexV(mutex) SDL_UnlockMutex(mutex)

SDL_mutex *SDL_CreateMutex(void);
int SDL_LockMutex(SDL_mutex *mutex);
int SDL_TryLockMutex(SDL_mutex *mutex);
int SDL_UnlockMutex(SDL_mutex *mutex);
void SDL_DestroyMutex(SDL_mutex *mutex);

SDL_cond *SDL_CreateCond(void);
int SDL_CondSignal(SDL_cond *condition);
int SDL_CondBroadcast(SDL_cond *condition);
int SDL_CondWait(SDL_cond *condition, SDL_mutex *mutex);
int SDL_CondWaitTimeout(SDL_cond *condition, SDL_mutex *mutex, Uint32 ms);
void SDL_DestroyCond(SDL_cond *condition);

SDL_sem *SDL_CreateSemaphore(Uint32 value);
int SDL_SemWait(SDL_sem *semaphore);
int SDL_SemTryWait(SDL_sem *semaphore);
int SDL_SemWaitTimeout(SDL_sem *semaphore, Uint32 ms);
int SDL_SemPost(SDL_sem *semaphore);
Uint32 SDL_SemValue(SDL_sem *semaphore);
void SDL_DestroySemaphore(SDL_sem *semaphore);

__EMTERP_END
#endif
