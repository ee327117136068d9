/* The clock, delays and timers. */
#ifndef SDL_timer_h_
#define SDL_timer_h_
#include "SDL_error.h"
__EMTERP_BEGIN

typedef int SDL_TimerID;
typedef Uint32 (*SDL_TimerCallback)(Uint32 interval, void *arg);

#define SDL_TICKS_PASSED(now, deadline) ((Sint32)((deadline) - (now)) <= 0)

Uint32 SDL_GetTicks(void);
Uint64 SDL_GetTicks64(void);
Uint64 SDL_GetPerformanceCounter(void);
Uint64 SDL_GetPerformanceFrequency(void);
void SDL_Delay(Uint32 ms);
SDL_TimerID SDL_AddTimer(Uint32 interval, SDL_TimerCallback callback, void *arg);
SDL_bool SDL_RemoveTimer(SDL_TimerID id);

__EMTERP_END
#endif
