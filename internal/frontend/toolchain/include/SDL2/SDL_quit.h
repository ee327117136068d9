/* Asking whether the user wants the program to end. It needs SDL_events.h too. */
#ifndef SDL_quit_h_
#define SDL_quit_h_
#include "SDL_error.h"

#define SDL_QuitRequested() (SDL_PumpEvents(), SDL_HasEvent(SDL_QUIT))

#endif
