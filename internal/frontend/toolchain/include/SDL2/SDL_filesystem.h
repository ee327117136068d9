/* Where a program's files are. The caller frees the results. */
#ifndef SDL_filesystem_h_
#define SDL_filesystem_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

char *SDL_GetBasePath(void);
char *SDL_GetPrefPath(const char *organization, const char *application);

__EMTERP_END
#endif
