/* The state of the battery is unknown. */
#ifndef SDL_power_h_
#define SDL_power_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

typedef enum {
  SDL_POWERSTATE_UNKNOWN, SDL_POWERSTATE_ON_BATTERY, SDL_POWERSTATE_NO_BATTERY, SDL_POWERSTATE_CHARGING,
  SDL_POWERSTATE_CHARGED
} SDL_PowerState;

SDL_PowerState SDL_GetPowerInfo(int *seconds, int *percent);

__EMTERP_END
#endif
