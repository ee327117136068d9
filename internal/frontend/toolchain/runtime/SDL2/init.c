// Starting and ending. Subsystems are counted: each ends when it has been quit as often as it was started.
#include "core.h"

static Uint32 starts[32]; // by the number of a subsystem's bit
static Uint32 *const event_starts = &starts[__builtin_ctz(SDL_INIT_EVENTS)];

__EMTERP_DEFAULT void start_pads(Uint32 subsystems) {}
__EMTERP_DEFAULT void stop_pads(Uint32 subsystems) {}
__EMTERP_DEFAULT void forget_hints(void) {}
__EMTERP_DEFAULT void forget_log_priorities(void) {}

static Uint32 with_dependencies(Uint32 flags) {
  if (flags & SDL_INIT_GAMECONTROLLER) flags |= SDL_INIT_JOYSTICK;
  if (flags & (SDL_INIT_VIDEO | SDL_INIT_AUDIO | SDL_INIT_JOYSTICK)) flags |= SDL_INIT_EVENTS;
  return flags & SDL_INIT_EVERYTHING;
}

// Video and joysticks each start the events once more for themselves, as in SDL.
static int holds_on_events(Uint32 subsystems) { return !!(subsystems & SDL_INIT_VIDEO) + !!(subsystems & SDL_INIT_JOYSTICK); }

int SDL_InitSubSystem(Uint32 flags) {
  SDL_GetTicks64(); // starts the count
  SDL_ClearError();
  flags = with_dependencies(flags);
  Uint32 fresh = flags & ~SDL_WasInit(0);
  if (fresh & SDL_INIT_EVENTS) start_events();
  start_pads(fresh);
  for (int bit = 0; bit < 32; bit++) starts[bit] += flags >> bit & 1;
  *event_starts += holds_on_events(fresh);
  return 0;
}

int SDL_Init(Uint32 flags) { return SDL_InitSubSystem(flags); }

Uint32 SDL_WasInit(Uint32 flags) {
  Uint32 started = 0;
  for (int bit = 0; bit < 32; bit++)
    if (starts[bit]) started |= 1u << bit;
  return flags ? started & flags : started;
}

static void stop(Uint32 subsystems) {
  stop_pads(subsystems);
  if (subsystems & SDL_INIT_AUDIO) close_audio();
  if (subsystems & SDL_INIT_VIDEO) SDL_DestroyWindow(the_window);
  if (subsystems & SDL_INIT_TIMER) drop_timers();
  if (subsystems & SDL_INIT_EVENTS) stop_events();
}

void SDL_QuitSubSystem(Uint32 flags) {
  flags = with_dependencies(flags);
  Uint32 before = SDL_WasInit(0);
  for (int bit = 0; bit < 32; bit++)
    if (starts[bit]) starts[bit] -= flags >> bit & 1;
  Uint32 released = holds_on_events(before & ~SDL_WasInit(0));
  *event_starts -= SDL_min(released, *event_starts);
  stop(before & ~SDL_WasInit(0));
}

void SDL_Quit(void) {
  SDL_zeroa(starts);
  stop(SDL_INIT_EVERYTHING);
  forget_hints();
  forget_log_priorities();
}

void SDL_SetMainReady(void) {}
