/* The program's main is called as it is. */
#ifndef SDL_main_h_
#define SDL_main_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

#define SDL_SetMainReady() ((void)0)

__EMTERP_END
#endif
