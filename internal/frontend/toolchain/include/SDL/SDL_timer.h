/* The clock, delays and timers. */
#ifndef SDL_timer_h_
#define SDL_timer_h_
#include "SDL_error.h"
__EMTERP_BEGIN

#define SDL_TIMESLICE 10
#define TIMER_RESOLUTION 10

typedef struct _SDL_TimerID *SDL_TimerID;
typedef Uint32 (*SDL_TimerCallback)(Uint32 interval);
typedef Uint32 (*SDL_NewTimerCallback)(Uint32 interval, void *arg);

Uint32 SDL_GetTicks(void);
void SDL_Delay(Uint32 ms);
int SDL_SetTimer(Uint32 interval, SDL_TimerCallback callback) __SDL1(SetTimer);
SDL_TimerID SDL_AddTimer(Uint32 interval, SDL_NewTimerCallback callback, void *arg) __SDL1(AddTimer);
SDL_bool SDL_RemoveTimer(SDL_TimerID id) __SDL1(RemoveTimer);

__EMTERP_END
#endif
