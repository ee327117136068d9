/* The message of the last failure. */
#ifndef SDL_error_h_
#define SDL_error_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

int SDL_SetError(const char *format, ...);
char *SDL_GetError(void);
void SDL_ClearError(void);
#define SDL_OutOfMemory() SDL_SetError("Out of memory")
#define SDL_Unsupported() SDL_SetError("That operation is not supported")

__EMTERP_END
#endif
