// Starting and ending. Unlike SDL 2, SDL 1.2 does not count how often a subsystem was started.
#include "internal.h"

enum { SHARED = SDL_INIT_TIMER | SDL_INIT_AUDIO | SDL_INIT_VIDEO | SDL_INIT_JOYSTICK };

static Uint32 started;

__EMTERP_DEFAULT void forget_timers(void) {}

int SDL_InitSubSystem(Uint32 flags) {
  flags &= (SHARED | SDL_INIT_CDROM) & ~started;
  if (sdl2_start(flags & SHARED)) return -1;
  started |= flags;
  return 0;
}

int SDL_Init(Uint32 flags) { return SDL_InitSubSystem(flags); }
Uint32 SDL_WasInit(Uint32 flags) { return flags ? started & flags : started; }

void SDL_QuitSubSystem(Uint32 flags) {
  if (flags & SDL_INIT_TIMER) forget_timers();
  flags &= started;
  if (flags & SDL_INIT_VIDEO) {
    close_screen();
    reset_events();
  }
  sdl2_stop(flags & SHARED);
  started &= ~flags;
}

void SDL_Quit(void) { SDL_QuitSubSystem(SDL_INIT_EVERYTHING); }
