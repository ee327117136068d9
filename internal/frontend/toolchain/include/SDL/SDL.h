/* SDL 1.2, as a layer on SDL 2. A header here has the guard of the SDL 2 header that it replaces,
   so that the headers which both versions share get 1.2's types. */
#ifndef SDL_h_
#define SDL_h_
#define _SDL_H
#include "SDL_audio.h"
#include "SDL_cdrom.h"
#include "SDL_cpuinfo.h"
#include "SDL_endian.h"
#include "SDL_error.h"
#include "SDL_events.h"
#include "SDL_loadso.h"
#include "SDL_mutex.h"
#include "SDL_rwops.h"
#include "SDL_thread.h"
#include "SDL_timer.h"
#include "SDL_version.h"
#include "SDL_video.h"
__EMTERP_BEGIN

#define SDL_INIT_TIMER 0x1
#define SDL_INIT_AUDIO 0x10
#define SDL_INIT_VIDEO 0x20
#define SDL_INIT_CDROM 0x100
#define SDL_INIT_JOYSTICK 0x200
#define SDL_INIT_NOPARACHUTE 0x100000
#define SDL_INIT_EVENTTHREAD 0x1000000
#define SDL_INIT_EVERYTHING 0xffff

int SDL_Init(Uint32 flags) __SDL1(Init);
int SDL_InitSubSystem(Uint32 flags) __SDL1(InitSubSystem);
Uint32 SDL_WasInit(Uint32 flags) __SDL1(WasInit);
void SDL_QuitSubSystem(Uint32 flags) __SDL1(QuitSubSystem);
void SDL_Quit(void) __SDL1(Quit);

__EMTERP_END
#endif
