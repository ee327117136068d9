/* A program cannot open a browser. */
#ifndef SDL_misc_h_
#define SDL_misc_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

int SDL_OpenURL(const char *url);

__EMTERP_END
#endif
