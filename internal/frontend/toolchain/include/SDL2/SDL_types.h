/* The old name of SDL_stdinc.h. */
#ifndef SDL_types_h_
#define SDL_types_h_
#include "SDL_stdinc.h"
#endif
