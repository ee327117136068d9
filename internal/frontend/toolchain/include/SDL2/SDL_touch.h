/* There is no touch device. */
#ifndef SDL_touch_h_
#define SDL_touch_h_
#include "SDL_error.h"
#include "SDL_video.h"
__EMTERP_BEGIN

typedef Sint64 SDL_TouchID;
typedef Sint64 SDL_FingerID;
typedef struct SDL_Finger {
  SDL_FingerID id;
  float x, y, pressure;
} SDL_Finger;

typedef enum {
  SDL_TOUCH_DEVICE_INVALID = -1, SDL_TOUCH_DEVICE_DIRECT, SDL_TOUCH_DEVICE_INDIRECT_ABSOLUTE,
  SDL_TOUCH_DEVICE_INDIRECT_RELATIVE
} SDL_TouchDeviceType;

#define SDL_TOUCH_MOUSEID ((Uint32)-1)
#define SDL_MOUSE_TOUCHID ((Sint64)-1)

int SDL_GetNumTouchDevices(void);
SDL_TouchID SDL_GetTouchDevice(int index);
const char *SDL_GetTouchName(int index);
SDL_TouchDeviceType SDL_GetTouchDeviceType(SDL_TouchID device);
int SDL_GetNumTouchFingers(SDL_TouchID device);
SDL_Finger *SDL_GetTouchFinger(SDL_TouchID device, int index);

__EMTERP_END
#endif
