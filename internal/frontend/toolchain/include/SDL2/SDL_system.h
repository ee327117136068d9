/* What is left without the functions of particular systems. */
#ifndef SDL_system_h_
#define SDL_system_h_
#include "SDL_keyboard.h"
#include "SDL_render.h"
__EMTERP_BEGIN

SDL_bool SDL_IsTablet(void);

__EMTERP_END
#endif
