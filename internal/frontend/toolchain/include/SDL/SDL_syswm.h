/* The window system, of which there is nothing to tell. */
#ifndef SDL_syswm_h_
#define SDL_syswm_h_
#include "SDL_events.h"
#include "SDL_version.h"
__EMTERP_BEGIN

struct SDL_SysWMmsg { SDL_version version; int data; };
typedef struct SDL_SysWMinfo { SDL_version version; int data; } SDL_SysWMinfo;

int SDL_GetWMInfo(SDL_SysWMinfo *info);

__EMTERP_END
#endif
