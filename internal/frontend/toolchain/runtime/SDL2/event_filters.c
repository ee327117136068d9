// The functions that a program has asked to see each event before it is queued.
#include "core.h"

enum { MAX_WATCHERS = 64 };

struct callback {
  SDL_EventFilter function;
  void *arg;
};

static struct callback filter, watchers[MAX_WATCHERS];
static int watcher_count;
static int dispatching; // while it is, a removed watcher leaves an empty entry

static void close_gaps(void) {
  if (dispatching) return;
  int kept = 0;
  for (int i = 0; i < watcher_count; i++)
    if (watchers[i].function) watchers[kept++] = watchers[i];
  watcher_count = kept;
}

bool pass_filters(SDL_Event *event) {
  if (filter.function && !filter.function(filter.arg, event)) return false;
  dispatching++;
  for (int i = 0, count = watcher_count; i < count; i++)
    if (watchers[i].function) watchers[i].function(watchers[i].arg, event);
  dispatching--;
  close_gaps();
  return true;
}

void forget_filters(void) {
  SDL_zero(filter);
  SDL_zeroa(watchers);
  close_gaps();
}

void SDL_SetEventFilter(SDL_EventFilter function, void *arg) {
  filter = (struct callback){function, arg};
  SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
}

SDL_bool SDL_GetEventFilter(SDL_EventFilter *function, void **arg) {
  PUT(function, filter.function);
  PUT(arg, filter.arg);
  return filter.function != NULL;
}

void SDL_AddEventWatch(SDL_EventFilter function, void *arg) {
  REQUIRE(function, (void)0);
  if (watcher_count == MAX_WATCHERS) SDL_SetError("Event watchers are limited to %d", MAX_WATCHERS);
  else watchers[watcher_count++] = (struct callback){function, arg};
}

void SDL_DelEventWatch(SDL_EventFilter function, void *arg) {
  for (int i = 0; i < watcher_count; i++) {
    if (watchers[i].function != function || watchers[i].arg != arg) continue;
    watchers[i].function = NULL;
    break;
  }
  close_gaps();
}
