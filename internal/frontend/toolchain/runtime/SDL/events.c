// The event queue, which is filled from SDL 2's.
#include "internal.h"

enum { QUEUE_SIZE = 127, EVERY_TYPE = 0xff };

static SDL_Event queue[QUEUE_SIZE];
static int length;
static Uint32 ignored = SDL_SYSWMEVENTMASK;
static SDL_EventFilter filter;
static Uint8 app_state = SDL_APPACTIVE | SDL_APPINPUTFOCUS | SDL_APPMOUSEFOCUS;
static int waiters;

static Uint32 mask_of(Uint8 type) { return 1u << type % SDL_NUMEVENTS; }

void reset_events(void) {
  length = 0;
  ignored = SDL_SYSWMEVENTMASK;
  filter = NULL;
}

static int add(const SDL_Event *events, int count) {
  int added = 0;
  while (added < count && length < QUEUE_SIZE) queue[length++] = events[added++];
  if (waiters) sdl2_wake();
  return added;
}

int SDL_PeepEvents(SDL_Event *events, int count, SDL_eventaction action, Uint32 mask) {
  if (action == SDL_ADDEVENT) return add(events, count);
  if (!events) count = 1;
  int found = 0, kept = 0;
  for (int i = 0; i < length; i++) {
    bool matches = found < count && mask & mask_of(queue[i].type);
    if (matches && events) events[found] = queue[i];
    found += matches;
    if (!matches || !events || action != SDL_GETEVENT) queue[kept++] = queue[i];
  }
  length = kept;
  return found;
}

int SDL_PushEvent(SDL_Event *event) { return add(event, 1) ? 0 : -1; }

void post_event(SDL_Event event) {
  if (!(ignored & mask_of(event.type)) && (!filter || filter(&event))) add(&event, 1);
}

static void take_focus(Uint8 kind, bool gained) {
  app_state = gained ? app_state | kind : app_state & ~kind;
  post_event((SDL_Event){.active = {SDL_ACTIVEEVENT, gained, kind}});
}

static void take(const struct notice *n) {
  switch (n->kind) {
  case NOTICE_KEY: return take_key(n);
  case NOTICE_REPEAT: return take_repeat(n);
  case NOTICE_TEXT: return take_text(n->character);
  case NOTICE_MOTION: return take_motion(n);
  case NOTICE_BUTTON: return take_button(n->code, n->on);
  case NOTICE_WHEEL: return take_wheel(n->value);
  case NOTICE_JOY_AXIS: return post_event((SDL_Event){.jaxis = {SDL_JOYAXISMOTION, n->device, n->code, n->value}});
  case NOTICE_JOY_HAT: return post_event((SDL_Event){.jhat = {SDL_JOYHATMOTION, n->device, n->code, n->value}});
  case NOTICE_JOY_BUTTON: return post_event((SDL_Event){.jbutton = {n->on ? SDL_JOYBUTTONDOWN : SDL_JOYBUTTONUP, n->device, n->code, n->on}});
  case NOTICE_FOCUS: return take_focus(SDL_APPINPUTFOCUS, n->on);
  case NOTICE_HOVER: return take_focus(SDL_APPMOUSEFOCUS, n->on);
  case NOTICE_EXPOSED: return post_event((SDL_Event){SDL_VIDEOEXPOSE});
  case NOTICE_QUIT: return post_event((SDL_Event){SDL_QUIT});
  }
}

// pump returns the milliseconds until a key repeats, or -1.
static int pump(void) {
  sdl2_pump();
  struct notice notice;
  while (sdl2_next_notice(&notice)) take(&notice);
  return repeat_key();
}

void SDL_PumpEvents(void) { pump(); }

int SDL_PollEvent(SDL_Event *event) {
  pump();
  return SDL_PeepEvents(event, 1, SDL_GETEVENT, SDL_ALLEVENTS);
}

int SDL_WaitEvent(SDL_Event *event) {
  for (;;) {
    int until_repeat = pump();
    if (SDL_PeepEvents(event, 1, SDL_GETEVENT, SDL_ALLEVENTS)) return 1;
    waiters++;
    sdl2_wait(until_repeat);
    waiters--;
  }
}

// SDL 1.2 empties the queue whenever the rules for entering it change.
static void discard_events(void) {
  pump();
  length = 0;
}

Uint8 SDL_EventState(Uint8 type, int state) {
  Uint32 mask = type == EVERY_TYPE ? SDL_ALLEVENTS : mask_of(type);
  bool was = ~ignored & mask;
  if (state == SDL_ENABLE || state == SDL_IGNORE) {
    ignored = state == SDL_ENABLE ? ignored & ~mask : ignored | mask;
    discard_events();
  }
  return was;
}

int SDL_JoystickEventState(int state) {
  if (state == SDL_QUERY) return (~ignored & SDL_JOYEVENTMASK) != 0;
  for (int type = SDL_JOYAXISMOTION; type <= SDL_JOYBUTTONUP; type++) SDL_EventState(type, state);
  return state;
}

void SDL_SetEventFilter(SDL_EventFilter chosen) {
  filter = chosen;
  discard_events();
}

SDL_EventFilter SDL_GetEventFilter(void) { return filter; }
Uint8 SDL_GetAppState(void) { return app_state; }
