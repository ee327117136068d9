/* A gamepad as a joystick: six axes and eleven buttons, numbered as in SDL_gamecontroller.h, and a hat. */
#ifndef SDL_joystick_h_
#define SDL_joystick_h_
#include "SDL_guid.h"
#include "SDL_mutex.h"
__EMTERP_BEGIN

typedef struct _SDL_Joystick SDL_Joystick;
typedef Sint32 SDL_JoystickID;
typedef SDL_GUID SDL_JoystickGUID;

typedef enum {
  SDL_JOYSTICK_TYPE_UNKNOWN, SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_JOYSTICK_TYPE_WHEEL, SDL_JOYSTICK_TYPE_ARCADE_STICK,
  SDL_JOYSTICK_TYPE_FLIGHT_STICK, SDL_JOYSTICK_TYPE_DANCE_PAD, SDL_JOYSTICK_TYPE_GUITAR, SDL_JOYSTICK_TYPE_DRUM_KIT,
  SDL_JOYSTICK_TYPE_ARCADE_PAD, SDL_JOYSTICK_TYPE_THROTTLE
} SDL_JoystickType;

typedef enum {
  SDL_JOYSTICK_POWER_UNKNOWN = -1, SDL_JOYSTICK_POWER_EMPTY, SDL_JOYSTICK_POWER_LOW, SDL_JOYSTICK_POWER_MEDIUM,
  SDL_JOYSTICK_POWER_FULL, SDL_JOYSTICK_POWER_WIRED, SDL_JOYSTICK_POWER_MAX
} SDL_JoystickPowerLevel;

#define SDL_JOYSTICK_AXIS_MAX 32767
#define SDL_JOYSTICK_AXIS_MIN (-32768)
#define SDL_HAT_CENTERED 0
#define SDL_HAT_UP 1
#define SDL_HAT_RIGHT 2
#define SDL_HAT_DOWN 4
#define SDL_HAT_LEFT 8
#define SDL_HAT_RIGHTUP (SDL_HAT_RIGHT | SDL_HAT_UP)
#define SDL_HAT_RIGHTDOWN (SDL_HAT_RIGHT | SDL_HAT_DOWN)
#define SDL_HAT_LEFTUP (SDL_HAT_LEFT | SDL_HAT_UP)
#define SDL_HAT_LEFTDOWN (SDL_HAT_LEFT | SDL_HAT_DOWN)

int SDL_NumJoysticks(void);
void SDL_LockJoysticks(void);
void SDL_UnlockJoysticks(void);
void SDL_JoystickUpdate(void);
int SDL_JoystickEventState(int state);
const char *SDL_JoystickNameForIndex(int index);
const char *SDL_JoystickPathForIndex(int index);
int SDL_JoystickGetDevicePlayerIndex(int index);
SDL_JoystickGUID SDL_JoystickGetDeviceGUID(int index);
Uint16 SDL_JoystickGetDeviceVendor(int index);
Uint16 SDL_JoystickGetDeviceProduct(int index);
Uint16 SDL_JoystickGetDeviceProductVersion(int index);
SDL_JoystickType SDL_JoystickGetDeviceType(int index);
SDL_JoystickID SDL_JoystickGetDeviceInstanceID(int index);
SDL_bool SDL_JoystickIsVirtual(int index);
SDL_Joystick *SDL_JoystickOpen(int index);
SDL_Joystick *SDL_JoystickFromInstanceID(SDL_JoystickID id);
SDL_Joystick *SDL_JoystickFromPlayerIndex(int player);
void SDL_JoystickClose(SDL_Joystick *joystick);
const char *SDL_JoystickName(SDL_Joystick *joystick);
const char *SDL_JoystickPath(SDL_Joystick *joystick);
const char *SDL_JoystickGetSerial(SDL_Joystick *joystick);
int SDL_JoystickGetPlayerIndex(SDL_Joystick *joystick);
void SDL_JoystickSetPlayerIndex(SDL_Joystick *joystick, int player);
SDL_JoystickGUID SDL_JoystickGetGUID(SDL_Joystick *joystick);
Uint16 SDL_JoystickGetVendor(SDL_Joystick *joystick);
Uint16 SDL_JoystickGetProduct(SDL_Joystick *joystick);
Uint16 SDL_JoystickGetProductVersion(SDL_Joystick *joystick);
SDL_JoystickType SDL_JoystickGetType(SDL_Joystick *joystick);
SDL_bool SDL_JoystickGetAttached(SDL_Joystick *joystick);
SDL_JoystickID SDL_JoystickInstanceID(SDL_Joystick *joystick);
SDL_JoystickPowerLevel SDL_JoystickCurrentPowerLevel(SDL_Joystick *joystick);
int SDL_JoystickNumAxes(SDL_Joystick *joystick);
int SDL_JoystickNumBalls(SDL_Joystick *joystick);
int SDL_JoystickNumHats(SDL_Joystick *joystick);
int SDL_JoystickNumButtons(SDL_Joystick *joystick);
Sint16 SDL_JoystickGetAxis(SDL_Joystick *joystick, int axis);
SDL_bool SDL_JoystickGetAxisInitialState(SDL_Joystick *joystick, int axis, Sint16 *state);
Uint8 SDL_JoystickGetHat(SDL_Joystick *joystick, int hat);
int SDL_JoystickGetBall(SDL_Joystick *joystick, int ball, int *dx, int *dy);
Uint8 SDL_JoystickGetButton(SDL_Joystick *joystick, int button);
SDL_bool SDL_JoystickHasLED(SDL_Joystick *joystick);
SDL_bool SDL_JoystickHasRumble(SDL_Joystick *joystick);
SDL_bool SDL_JoystickHasRumbleTriggers(SDL_Joystick *joystick);
int SDL_JoystickRumble(SDL_Joystick *joystick, Uint16 low, Uint16 high, Uint32 ms);
int SDL_JoystickRumbleTriggers(SDL_Joystick *joystick, Uint16 left, Uint16 right, Uint32 ms);
int SDL_JoystickSetLED(SDL_Joystick *joystick, Uint8 r, Uint8 g, Uint8 b);
#define SDL_JoystickGetGUIDString SDL_GUIDToString
#define SDL_JoystickGetGUIDFromString SDL_GUIDFromString

__EMTERP_END
#endif
