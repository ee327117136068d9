// Timers. See background.c for where they run.
#include "internal.h"

static struct timer {
  SDL_TimerID id; // zero if the entry is free
  Sint64 due;
  Uint32 interval;
  SDL_TimerCallback callback;
  void *arg;
} timers[256];

#define EACH_TIMER(t) for (struct timer *t = timers; t < timers + used; t++)

static size_t used;

SDL_TimerID SDL_AddTimer(Uint32 interval, SDL_TimerCallback callback, void *arg) {
  static SDL_TimerID last_id;
  REQUIRE(callback, 0);
  struct timer *t = timers;
  while (t < timers + used && t->id) t++;
  if (t == timers + SDL_arraysize(timers)) return SDL_SetError("Too many timers"), 0;
  used = SDL_max(used, (size_t)(t - timers + 1));
  *t = (struct timer){++last_id, __emterp_sdl_now() + interval * MILLISECOND, interval, callback, arg};
  reschedule(TIMERS);
  return last_id;
}

SDL_bool SDL_RemoveTimer(SDL_TimerID id) {
  EACH_TIMER(t) if (id && t->id == id) return t->id = 0, SDL_TRUE;
  return SDL_FALSE;
}

void drop_timers(void) { EACH_TIMER(t) t->id = 0; }

static struct timer *earliest(void) {
  struct timer *first = NULL;
  EACH_TIMER(t) if (t->id && (!first || t->due < first->due)) first = t;
  return first;
}

Sint64 run_timers(void) {
  static bool running; // a callback may wait, and SDL runs one at a time
  if (running) return FOREVER;
  running = true;
  struct timer *t;
  for (Sint64 now = __emterp_sdl_now(); (t = earliest()) && t->due <= now;) {
    SDL_TimerID id = t->id;
    Uint32 interval = t->callback(t->interval, t->arg);
    if (t->id != id) continue;
    // Keep the pace, but do not make up for turns that were missed.
    Sint64 period = interval * MILLISECOND;
    t->interval = interval, t->due = t->due + period > now ? t->due + period : now + period;
    if (!interval) t->id = 0;
  }
  running = false;
  return t ? t->due : FOREVER;
}
