// Threads. Only a program that starts one links this file.
#include <pthread.h>

#include "internal.h"

struct SDL_Thread {
  pthread_t handle;
  SDL_ThreadFunction run;
  void *arg;
  int status;
  bool ended, detached;
  char name[];
};

static void *run_thread(void *arg) {
  SDL_Thread *thread = arg;
  thread->status = thread->run(thread->arg);
  thread->ended = true;
  if (thread->detached) free(thread);
  return NULL;
}

SDL_Thread *SDL_CreateThreadWithStackSize(SDL_ThreadFunction run, const char *name, size_t stack_size, void *arg) {
  REQUIRE(run, NULL);
  if (!name) name = "";
  SDL_Thread *thread = calloc(1, sizeof *thread + strlen(name) + 1);
  if (!thread) return null_after(SDL_OutOfMemory());
  thread->run = run;
  thread->arg = arg;
  strcpy(thread->name, name);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack_size) pthread_attr_setstacksize(&attributes, stack_size); // one that is too small leaves the default
  if (pthread_create(&thread->handle, &attributes, run_thread, thread) == 0) return thread;
  free(thread);
  return null_after(SDL_SetError("Not enough resources to create thread"));
}

SDL_Thread *SDL_CreateThread(SDL_ThreadFunction run, const char *name, void *arg) {
  const char *size = SDL_GetHint(SDL_HINT_THREAD_STACK_SIZE);
  return SDL_CreateThreadWithStackSize(run, name, size ? strtoul(size, NULL, 10) : 0, arg);
}

void SDL_WaitThread(SDL_Thread *thread, int *status) {
  if (!thread) return;
  if (pthread_join(thread->handle, NULL) != 0) return (void)SDL_InvalidParamError("thread");
  PUT(status, thread->status);
  free(thread);
}

void SDL_DetachThread(SDL_Thread *thread) {
  if (!thread) return;
  pthread_detach(thread->handle);
  thread->detached = true;
  if (thread->ended) free(thread);
}

const char *SDL_GetThreadName(SDL_Thread *thread) { return thread && *thread->name ? thread->name : NULL; }
SDL_threadID SDL_GetThreadID(SDL_Thread *thread) { return thread ? (SDL_threadID)thread->handle : SDL_ThreadID(); }
