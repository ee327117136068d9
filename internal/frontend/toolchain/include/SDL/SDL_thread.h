/* Threads. */
#ifndef SDL_thread_h_
#define SDL_thread_h_
#include "SDL_mutex.h"
__EMTERP_BEGIN

typedef struct SDL_Thread SDL_Thread;

SDL_Thread *SDL_CreateThread(int (*run)(void *), void *arg) __SDL1(CreateThread);
Uint32 SDL_ThreadID(void);
Uint32 SDL_GetThreadID(SDL_Thread *thread);
void SDL_WaitThread(SDL_Thread *thread, int *status);
void SDL_KillThread(SDL_Thread *thread);

__EMTERP_END
#endif
