/* SDL's basic types, and its names for the C library. */
#ifndef _SDL_stdinc_h
#define _SDL_stdinc_h
#include "../SDL2/SDL_stdinc.h"

/* __SDL1 gives a function a symbol of its own, where SDL 2 has one of that name that acts otherwise. */
#define __SDL1(name) __asm__("SDL1_" #name)

#define SDL_HAS_64BIT_TYPE 1
#define SDL_putenv(setting) putenv((char *)(setting))

#endif
