/* Threads, and values that each has for itself. */
#ifndef SDL_thread_h_
#define SDL_thread_h_
#include "SDL_atomic.h"
#include "SDL_mutex.h"
__EMTERP_BEGIN

typedef struct SDL_Thread SDL_Thread;
typedef unsigned long SDL_threadID;
typedef unsigned SDL_TLSID;
typedef int (*SDL_ThreadFunction)(void *arg);

typedef enum {
  SDL_THREAD_PRIORITY_LOW, SDL_THREAD_PRIORITY_NORMAL, SDL_THREAD_PRIORITY_HIGH, SDL_THREAD_PRIORITY_TIME_CRITICAL
} SDL_ThreadPriority;

SDL_Thread *SDL_CreateThread(SDL_ThreadFunction run, const char *name, void *arg);
SDL_Thread *SDL_CreateThreadWithStackSize(SDL_ThreadFunction run, const char *name, size_t stack_size, void *arg);
void SDL_WaitThread(SDL_Thread *thread, int *status);
void SDL_DetachThread(SDL_Thread *thread);
const char *SDL_GetThreadName(SDL_Thread *thread);
SDL_threadID SDL_GetThreadID(SDL_Thread *thread);
SDL_threadID SDL_ThreadID(void);
int SDL_SetThreadPriority(SDL_ThreadPriority priority);
SDL_TLSID SDL_TLSCreate(void);
void *SDL_TLSGet(SDL_TLSID id);
int SDL_TLSSet(SDL_TLSID id, const void *value, void (*destroy)(void *));
void SDL_TLSCleanup(void);

__EMTERP_END
#endif
