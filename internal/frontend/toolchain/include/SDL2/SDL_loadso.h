/* No shared library can be loaded. */
#ifndef SDL_loadso_h_
#define SDL_loadso_h_
#include "SDL_error.h"
__EMTERP_BEGIN

void *SDL_LoadObject(const char *path);
void *SDL_LoadFunction(void *library, const char *name);
void SDL_UnloadObject(void *library);

__EMTERP_END
#endif
