/* There is no touch device to make gestures on. */
#ifndef SDL_gesture_h_
#define SDL_gesture_h_
#include "SDL_rwops.h"
#include "SDL_touch.h"
__EMTERP_BEGIN

typedef Sint64 SDL_GestureID;

int SDL_RecordGesture(SDL_TouchID device);
int SDL_SaveAllDollarTemplates(SDL_RWops *stream);
int SDL_SaveDollarTemplate(SDL_GestureID gesture, SDL_RWops *stream);
int SDL_LoadDollarTemplates(SDL_TouchID device, SDL_RWops *stream);

__EMTERP_END
#endif
