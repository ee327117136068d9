// The event queue, the clock, and waiting for either. Threads switch in SDL only where it waits or calls back, so it needs no lock.
#include "core.h"

// ROOM_FOR_INPUT is what one input can need: enough to release every key.
enum { QUEUE_SIZE = 2048, ROOM_FOR_INPUT = SDL_NUM_SCANCODES + 16, NO_BATCH = -1 };

static SDL_Event queue[QUEUE_SIZE];
static Uint32 head;
static struct queue_status status;
// A batch is the events that were queued when a loop of polls began. The loop ends with it, though it may post more.
// This many of them are left. The end counts as an event of the type SDL_POLLSENTINEL, which others can remove.
static int batch = NO_BATCH;
static bool consumed;    // the program has removed an event since it last called SDL_PumpEvents
static bool input_waits; // the host may have input for which there was no room
static int waiting_threads;
static Uint8 ignored[(SDL_LASTEVENT + 1) / 8];

// It is defined only in a program that can start a thread.
__attribute__((weak)) void __emterp_unblock(int *word, int count);

__EMTERP_DEFAULT bool pass_filters(SDL_Event *event) { return true; }
__EMTERP_DEFAULT void forget_filters(void) {}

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

// drop closes the gap from the front, where most events are taken.
static void drop(Uint32 i) {
  if ((int)i < batch) batch--;
  for (; i > 0; i--) *queued(i) = *queued(i - 1);
  head++;
  status.length--;
  consumed = true;
}

// take moves up to count matching events out, or with keep only copies them.
static int take(SDL_Event *events, int count, bool keep, Uint32 min_type, Uint32 max_type) {
  bool takes_batch_end = !keep && min_type <= SDL_POLLSENTINEL && SDL_POLLSENTINEL <= max_type;
  int found = 0;
  for (Uint32 i = 0; found < count;) {
    if (takes_batch_end && (int)i == batch) batch = NO_BATCH;
    if (i == status.length) break;
    bool match = queued(i)->type >= min_type && queued(i)->type <= max_type;
    if (match && events) events[found] = *queued(i);
    found += match;
    if (match && !keep) drop(i);
    else i++;
  }
  return found;
}

static int add(const SDL_Event *events, int count) {
  int added = 0;
  while (added < count && status.length < QUEUE_SIZE) *queued(status.length++) = events[added++];
  if (added < count) SDL_SetError("Event queue is full (%d events)", QUEUE_SIZE);
  if (waiting_threads) __emterp_sdl_wake();
  return added;
}

int SDL_PeepEvents(SDL_Event *events, int count, SDL_eventaction action, Uint32 min_type, Uint32 max_type) {
  if (action != SDL_ADDEVENT) return take(events, events ? count : QUEUE_SIZE, !events || action == SDL_PEEKEVENT, min_type, max_type);
  REQUIRE(events, -1);
  return add(events, count);
}

int SDL_PushEvent(SDL_Event *event) {
  REQUIRE(event, -1);
  event->common.timestamp = SDL_GetTicks();
  if (!pass_filters(event)) return 0;
  return add(event, 1) ? 1 : -1;
}

void push_input_event(SDL_Event event) {
  if (SDL_GetEventState(event.type)) SDL_PushEvent(&event);
}

SDL_bool SDL_HasEvents(Uint32 min_type, Uint32 max_type) { return take(NULL, 1, true, min_type, max_type); }
SDL_bool SDL_HasEvent(Uint32 type) { return SDL_HasEvents(type, type); }
void SDL_FlushEvents(Uint32 min_type, Uint32 max_type) { take(NULL, QUEUE_SIZE + 1, false, min_type, max_type); }
void SDL_FlushEvent(Uint32 type) { SDL_FlushEvents(type, type); }

void SDL_FilterEvents(SDL_EventFilter filter, void *arg) {
  REQUIRE(filter, (void)0);
  for (Uint32 i = 0; i < status.length;) {
    if (filter(arg, queued(i))) i++;
    else if (i < status.length) drop(i); // the filter may have emptied the queue
  }
}

Uint8 SDL_EventState(Uint32 type, int state) {
  Uint8 *byte = &ignored[(type & SDL_LASTEVENT) / 8], bit = 1 << type % 8;
  bool enabled = !(*byte & bit);
  if (state == SDL_ENABLE) *byte &= ~bit;
  if (state == SDL_DISABLE && enabled) {
    *byte |= bit;
    SDL_FlushEvent(type);
  }
  return enabled;
}

Uint32 SDL_RegisterEvents(int count) {
  static Uint32 next = SDL_USEREVENT;
  if (count <= 0 || count > (int)(SDL_LASTEVENT - next)) return -1;
  next += count;
  return next - count;
}

void start_events(void) { SDL_EventState(SDL_SYSWMEVENT, SDL_DISABLE); }

void stop_events(void) {
  SDL_FlushEvents(SDL_FIRSTEVENT, UINT32_MAX);
  SDL_zeroa(ignored);
  forget_filters();
}

static bool crowded(void) { return status.length > QUEUE_SIZE - ROOM_FOR_INPUT; }

void pump_input(bool replace) {
  struct input input;
  while ((replace || !crowded()) && __emterp_sdl_poll(&input)) {
    if (crowded()) take(NULL, status.length - (QUEUE_SIZE - ROOM_FOR_INPUT), false, SDL_WINDOWEVENT, SDL_CONTROLLERBUTTONUP);
    take_input(&input);
    // Input that had to wait belongs to the batch that it would have been in.
    if (input_waits && batch != NO_BATCH) batch = status.length;
  }
  input_waits = !replace && crowded();
}

void SDL_PumpEvents(void) {
  run_background();
  // A program that only looks at the keyboard's state never empties the queue.
  pump_input(crowded() && !consumed);
  consumed = false;
}

static void begin_batch(void) {
  if (batch != NO_BATCH) return;
  run_background();
  pump_input(false);
  batch = status.length;
}

int SDL_PollEvent(SDL_Event *event) {
  begin_batch();
  if (batch == 0 && input_waits) pump_input(false);
  if (batch > 0) return take(event, 1, !event, 0, UINT32_MAX);
  batch = NO_BATCH;
  // A program that ignores the result must not see its last event again.
  PUT(event, (SDL_Event){SDL_POLLSENTINEL});
  return 0;
}

void wait_until(Sint64 deadline, bool or_event) {
  for (;;) {
    Sint64 next = run_background();
    if (or_event) pump_input(false);
    if (or_event && status.length) return;
    status.has_threads = __emterp_unblock != NULL;
    waiting_threads += or_event;
    __emterp_sdl_wait(SDL_min(next, deadline), or_event ? &status : NULL);
    waiting_threads -= or_event;
    if ((next > deadline && !or_event) || __emterp_sdl_now() > deadline) return;
  }
}

void SDL_Delay(Uint32 ms) { wait_until(__emterp_sdl_now() + ms * MILLISECOND, false); }

int SDL_WaitEventTimeout(SDL_Event *event, int ms) {
  if (ms == 0) return SDL_PollEvent(event);
  begin_batch();
  if (take(event, 1, !event, 0, UINT32_MAX)) return 1;
  batch = NO_BATCH;
  wait_until(ms < 0 ? FOREVER : __emterp_sdl_now() + ms * MILLISECOND, true);
  begin_batch();
  return take(event, 1, !event, 0, UINT32_MAX);
}

int SDL_WaitEvent(SDL_Event *event) { return SDL_WaitEventTimeout(event, -1); }
