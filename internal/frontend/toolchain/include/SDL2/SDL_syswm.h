/* There is no window system to ask about. */
#ifndef SDL_syswm_h_
#define SDL_syswm_h_
#include "SDL_error.h"
#include "SDL_version.h"
#include "SDL_video.h"
__EMTERP_BEGIN

typedef enum {
  SDL_SYSWM_UNKNOWN, SDL_SYSWM_WINDOWS, SDL_SYSWM_X11, SDL_SYSWM_DIRECTFB, SDL_SYSWM_COCOA, SDL_SYSWM_UIKIT,
  SDL_SYSWM_WAYLAND, SDL_SYSWM_MIR, SDL_SYSWM_WINRT, SDL_SYSWM_ANDROID, SDL_SYSWM_VIVANTE, SDL_SYSWM_OS2, SDL_SYSWM_HAIKU,
  SDL_SYSWM_KMSDRM, SDL_SYSWM_RISCOS
} SDL_SYSWM_TYPE;

struct SDL_SysWMmsg {
  SDL_version version;
  SDL_SYSWM_TYPE subsystem;
  union { int dummy; } msg;
};

typedef struct SDL_SysWMinfo {
  SDL_version version;
  SDL_SYSWM_TYPE subsystem;
  union { Uint8 dummy[64]; } info;
} SDL_SysWMinfo;

SDL_bool SDL_GetWindowWMInfo(SDL_Window *window, SDL_SysWMinfo *info);

__EMTERP_END
#endif
