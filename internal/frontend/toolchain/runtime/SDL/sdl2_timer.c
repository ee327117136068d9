// Timers. SDL 1.2 rounds their intervals up to 10 ms, and games that run on a timer have their speed from that.
#include <SDL2/SDL.h>

#include "bridge.h"

enum { RESOLUTION = 10 };

static struct timer {
  SDL_TimerID id; // zero if the entry is free
  SDL_TimerCallback callback;
  void *arg;
} timers[256];

static Uint32 rounded(Uint32 ms) { return (ms + RESOLUTION - 1) / RESOLUTION * RESOLUTION; }

static Uint32 fire(Uint32 interval, void *entry) {
  struct timer *timer = entry;
  SDL_TimerID id = timer->id;
  Uint32 next = timer->callback(interval, timer->arg);
  if (!next && timer->id == id) timer->id = 0;
  return rounded(next);
}

static struct timer *find(SDL_TimerID id) {
  for (size_t i = 0; i < SDL_arraysize(timers); i++)
    if (timers[i].id == id) return &timers[i];
  return NULL;
}

SDL_TimerID SDL1_AddTimer(Uint32 interval, SDL_TimerCallback callback, void *arg) {
  struct timer *timer = find(0);
  if (!timer) {
    SDL_SetError("Too many timers");
    return 0;
  }
  *timer = (struct timer){0, callback, arg};
  timer->id = SDL_AddTimer(rounded(interval), fire, timer);
  return timer->id;
}

SDL_bool SDL1_RemoveTimer(SDL_TimerID id) {
  struct timer *timer = find(id);
  if (timer) timer->id = 0;
  return SDL_RemoveTimer(id);
}

void forget_timers(void) {
  for (size_t i = 0; i < SDL_arraysize(timers); i++)
    if (timers[i].id) SDL1_RemoveTimer(timers[i].id);
}

static Uint32 call_without_arg(Uint32 interval, void *callback) { return ((Uint32 (*)(Uint32))callback)(interval); }

// The older kind of timer replaces all others.
int SDL1_SetTimer(Uint32 interval, Uint32 (*callback)(Uint32)) {
  forget_timers();
  if (!interval || !callback) return 0;
  return SDL1_AddTimer(interval, call_without_arg, callback) ? 0 : -1;
}
