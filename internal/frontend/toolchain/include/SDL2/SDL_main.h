/* The program's main is called as it is. */
#ifndef SDL_main_h_
#define SDL_main_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

#define SDLMAIN_DECLSPEC

typedef int (*SDL_main_func)(int argc, char *argv[]);

void SDL_SetMainReady(void);

__EMTERP_END
#endif
