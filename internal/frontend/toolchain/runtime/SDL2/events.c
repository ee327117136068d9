// The event queue, the clock, and waiting for either.
#include "internal.h"

// ROOM_FOR_INPUT is what one input can need: enough to release every key.
enum { QUEUE_SIZE = 2048, ROOM_FOR_INPUT = SDL_NUM_SCANCODES + 16 };

static SDL_Event queue[QUEUE_SIZE];
static Uint32 head, length;
static bool consumed; // the program has removed an event since it last called SDL_PumpEvents
static Uint8 ignored[(SDL_LASTEVENT + 1) / 8];

Uint64 SDL_GetPerformanceCounter(void) { return __emterp_sdl_now(); }
Uint64 SDL_GetPerformanceFrequency(void) { return SECOND; }
Uint32 SDL_GetTicks(void) { return SDL_GetTicks64(); }

Uint64 SDL_GetTicks64(void) {
  static Sint64 start = -1;
  feed_speaker(); // a program may wait by watching the clock
  Sint64 now = __emterp_sdl_now();
  if (start < 0) start = now;
  return (now - start) / MILLISECOND;
}

static SDL_Event *queued(Uint32 i) { return &queue[(head + i) % QUEUE_SIZE]; }

// take moves up to count matching events out, or with keep only copies them.
static int take(SDL_Event *events, int count, bool keep, Uint32 min_type, Uint32 max_type) {
  int found = 0;
  Uint32 seen = 0, kept = 0;
  for (; seen < length && (found < count || (kept && kept < seen)); seen++) {
    bool match = found < count && queued(seen)->type >= min_type && queued(seen)->type <= max_type;
    if (match && events) events[found] = *queued(seen);
    found += match;
    if (keep || !match) *queued(kept++) = *queued(seen);
  }
  if (!kept) head += seen;
  length -= seen - kept;
  consumed |= seen > kept;
  return found;
}

int SDL_PeepEvents(SDL_Event *events, int count, SDL_eventaction action, Uint32 min_type, Uint32 max_type) {
  if (action != SDL_ADDEVENT) return take(events, events ? count : QUEUE_SIZE, !events || action == SDL_PEEKEVENT, min_type, max_type);
  REQUIRE(events, -1);
  int added = 0;
  while (added < count && length < QUEUE_SIZE) *queued(length++) = events[added++];
  return added;
}

int SDL_PushEvent(SDL_Event *event) {
  REQUIRE(event, -1);
  event->common.timestamp = SDL_GetTicks();
  return SDL_PeepEvents(event, 1, SDL_ADDEVENT, 0, 0) ? 1 : SDL_SetError("Event queue is full (%d events)", QUEUE_SIZE);
}

SDL_bool SDL_HasEvents(Uint32 min_type, Uint32 max_type) { return take(NULL, 1, true, min_type, max_type); }
SDL_bool SDL_HasEvent(Uint32 type) { return SDL_HasEvents(type, type); }
void SDL_FlushEvents(Uint32 min_type, Uint32 max_type) { take(NULL, QUEUE_SIZE, false, min_type, max_type); }
void SDL_FlushEvent(Uint32 type) { SDL_FlushEvents(type, type); }

Uint8 SDL_EventState(Uint32 type, int state) {
  Uint8 *byte = &ignored[(type & SDL_LASTEVENT) / 8], bit = 1 << type % 8, was = !(*byte & bit);
  if (state == SDL_ENABLE) *byte &= ~bit;
  if (state == SDL_DISABLE) *byte |= bit, SDL_FlushEvent(type);
  return was;
}

Uint32 SDL_RegisterEvents(int count) {
  static Uint32 next = SDL_USEREVENT;
  if (count <= 0 || count > (int)(SDL_LASTEVENT - next)) return -1;
  return (next += count) - count;
}

static bool crowded(void) { return length > QUEUE_SIZE - ROOM_FOR_INPUT; }

// pump_input leaves with the host what does not fit, unless it is to replace the oldest input.
static void pump_input(bool replace) {
  struct input input;
  while ((replace || !crowded()) && __emterp_sdl_poll(&input)) {
    if (crowded()) take(NULL, length - (QUEUE_SIZE - ROOM_FOR_INPUT), false, SDL_WINDOWEVENT, SDL_MOUSEWHEEL);
    take_input(&input);
  }
}

void SDL_PumpEvents(void) {
  run_background();
  // A program that only looks at the keyboard's state never empties the queue.
  pump_input(crowded() && !consumed);
  consumed = false;
}

// Timers wait for an empty queue, so that a loop that drains it ends. Input cannot: a program's own events may never let it empty.
int SDL_PollEvent(SDL_Event *event) {
  if (!length) run_background();
  pump_input(false);
  return take(event, 1, !event, 0, UINT32_MAX);
}

void wait_until(Sint64 deadline, bool or_event) {
  for (;;) {
    Sint64 next = run_background();
    if (or_event && SDL_PollEvent(NULL)) return;
    __emterp_sdl_wait(SDL_min(next, deadline), or_event);
    if ((next > deadline && !or_event) || __emterp_sdl_now() > deadline) return;
  }
}

void SDL_Delay(Uint32 ms) { wait_until(__emterp_sdl_now() + ms * MILLISECOND, false); }

int SDL_WaitEventTimeout(SDL_Event *event, int ms) {
  if (ms) wait_until(ms < 0 ? FOREVER : __emterp_sdl_now() + ms * MILLISECOND, true);
  return SDL_PollEvent(event);
}

int SDL_WaitEvent(SDL_Event *event) { return SDL_WaitEventTimeout(event, -1); }
