// Threads, where SDL 1.2 differs: they have no names, and can be killed.
#include <SDL2/SDL.h>
#include <pthread.h>

SDL_Thread *SDL1_CreateThread(SDL_ThreadFunction run, void *arg) { return SDL_CreateThread(run, NULL, arg); }

// The thread ends at its next point of cancellation. It may never reach one, so nothing waits for that.
void SDL_KillThread(SDL_Thread *thread) {
  if (!thread) return;
  pthread_cancel((pthread_t)SDL_GetThreadID(thread));
  SDL_DetachThread(thread);
}
