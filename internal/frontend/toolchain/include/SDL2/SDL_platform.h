/* The name of the system. */
#ifndef SDL_platform_h_
#define SDL_platform_h_
#include <emterp.h>

#include "begin_code.h"
__EMTERP_BEGIN

const char *SDL_GetPlatform(void);

__EMTERP_END
#endif
