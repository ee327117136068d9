/* Gamepads, with their buttons and axes by name. Mappings are kept, but every pad has the standard one. */
#ifndef SDL_gamecontroller_h_
#define SDL_gamecontroller_h_
#include "SDL_joystick.h"
#include "SDL_rwops.h"
#include "SDL_sensor.h"
__EMTERP_BEGIN

typedef struct _SDL_GameController SDL_GameController;

typedef enum {
  SDL_CONTROLLER_AXIS_INVALID = -1, SDL_CONTROLLER_AXIS_LEFTX, SDL_CONTROLLER_AXIS_LEFTY, SDL_CONTROLLER_AXIS_RIGHTX,
  SDL_CONTROLLER_AXIS_RIGHTY, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_CONTROLLER_AXIS_MAX
} SDL_GameControllerAxis;

typedef enum {
  SDL_CONTROLLER_BUTTON_INVALID = -1, SDL_CONTROLLER_BUTTON_A, SDL_CONTROLLER_BUTTON_B, SDL_CONTROLLER_BUTTON_X,
  SDL_CONTROLLER_BUTTON_Y, SDL_CONTROLLER_BUTTON_BACK, SDL_CONTROLLER_BUTTON_GUIDE, SDL_CONTROLLER_BUTTON_START,
  SDL_CONTROLLER_BUTTON_LEFTSTICK, SDL_CONTROLLER_BUTTON_RIGHTSTICK, SDL_CONTROLLER_BUTTON_LEFTSHOULDER,
  SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, SDL_CONTROLLER_BUTTON_DPAD_UP, SDL_CONTROLLER_BUTTON_DPAD_DOWN,
  SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, SDL_CONTROLLER_BUTTON_MISC1,
  SDL_CONTROLLER_BUTTON_PADDLE1, SDL_CONTROLLER_BUTTON_PADDLE2, SDL_CONTROLLER_BUTTON_PADDLE3,
  SDL_CONTROLLER_BUTTON_PADDLE4, SDL_CONTROLLER_BUTTON_TOUCHPAD, SDL_CONTROLLER_BUTTON_MAX
} SDL_GameControllerButton;

typedef enum {
  SDL_CONTROLLER_TYPE_UNKNOWN, SDL_CONTROLLER_TYPE_XBOX360, SDL_CONTROLLER_TYPE_XBOXONE, SDL_CONTROLLER_TYPE_PS3,
  SDL_CONTROLLER_TYPE_PS4, SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_PRO, SDL_CONTROLLER_TYPE_VIRTUAL, SDL_CONTROLLER_TYPE_PS5,
  SDL_CONTROLLER_TYPE_AMAZON_LUNA, SDL_CONTROLLER_TYPE_GOOGLE_STADIA, SDL_CONTROLLER_TYPE_NVIDIA_SHIELD,
  SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_JOYCON_LEFT, SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_JOYCON_RIGHT,
  SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_JOYCON_PAIR
} SDL_GameControllerType;

typedef enum {
  SDL_CONTROLLER_BINDTYPE_NONE, SDL_CONTROLLER_BINDTYPE_BUTTON, SDL_CONTROLLER_BINDTYPE_AXIS, SDL_CONTROLLER_BINDTYPE_HAT
} SDL_GameControllerBindType;

typedef struct SDL_GameControllerButtonBind {
  SDL_GameControllerBindType bindType;
  union {
    int button, axis;
    struct { int hat, hat_mask; } hat;
  } value;
} SDL_GameControllerButtonBind;

#define SDL_GameControllerAddMappingsFromFile(path) SDL_GameControllerAddMappingsFromRW(SDL_RWFromFile(path, "rb"), 1)
int SDL_GameControllerAddMappingsFromRW(SDL_RWops *stream, int close);
int SDL_GameControllerAddMapping(const char *mapping);
int SDL_GameControllerNumMappings(void);
char *SDL_GameControllerMappingForIndex(int index);
char *SDL_GameControllerMappingForGUID(SDL_JoystickGUID guid);
char *SDL_GameControllerMappingForDeviceIndex(int index);
char *SDL_GameControllerMapping(SDL_GameController *controller);
const char *SDL_GameControllerGetStringForAxis(SDL_GameControllerAxis axis);
SDL_GameControllerAxis SDL_GameControllerGetAxisFromString(const char *name);
const char *SDL_GameControllerGetStringForButton(SDL_GameControllerButton button);
SDL_GameControllerButton SDL_GameControllerGetButtonFromString(const char *name);
int SDL_GameControllerEventState(int state);
void SDL_GameControllerUpdate(void);
SDL_bool SDL_IsGameController(int index);
const char *SDL_GameControllerNameForIndex(int index);
SDL_GameControllerType SDL_GameControllerTypeForIndex(int index);
SDL_GameController *SDL_GameControllerOpen(int index);
SDL_GameController *SDL_GameControllerFromInstanceID(SDL_JoystickID id);
SDL_GameController *SDL_GameControllerFromPlayerIndex(int player);
void SDL_GameControllerClose(SDL_GameController *controller);
SDL_Joystick *SDL_GameControllerGetJoystick(SDL_GameController *controller);
const char *SDL_GameControllerName(SDL_GameController *controller);
const char *SDL_GameControllerGetSerial(SDL_GameController *controller);
SDL_GameControllerType SDL_GameControllerGetType(SDL_GameController *controller);
int SDL_GameControllerGetPlayerIndex(SDL_GameController *controller);
void SDL_GameControllerSetPlayerIndex(SDL_GameController *controller, int player);
Uint16 SDL_GameControllerGetVendor(SDL_GameController *controller);
Uint16 SDL_GameControllerGetProduct(SDL_GameController *controller);
Uint16 SDL_GameControllerGetProductVersion(SDL_GameController *controller);
SDL_bool SDL_GameControllerGetAttached(SDL_GameController *controller);
SDL_GameControllerButtonBind SDL_GameControllerGetBindForAxis(SDL_GameController *controller, SDL_GameControllerAxis axis);
SDL_GameControllerButtonBind SDL_GameControllerGetBindForButton(SDL_GameController *controller, SDL_GameControllerButton button);
SDL_bool SDL_GameControllerHasAxis(SDL_GameController *controller, SDL_GameControllerAxis axis);
SDL_bool SDL_GameControllerHasButton(SDL_GameController *controller, SDL_GameControllerButton button);
Sint16 SDL_GameControllerGetAxis(SDL_GameController *controller, SDL_GameControllerAxis axis);
Uint8 SDL_GameControllerGetButton(SDL_GameController *controller, SDL_GameControllerButton button);
int SDL_GameControllerGetNumTouchpads(SDL_GameController *controller);
SDL_bool SDL_GameControllerHasSensor(SDL_GameController *controller, SDL_SensorType type);
int SDL_GameControllerSetSensorEnabled(SDL_GameController *controller, SDL_SensorType type, SDL_bool enabled);
SDL_bool SDL_GameControllerIsSensorEnabled(SDL_GameController *controller, SDL_SensorType type);
int SDL_GameControllerGetSensorData(SDL_GameController *controller, SDL_SensorType type, float *data, int count);
SDL_bool SDL_GameControllerHasLED(SDL_GameController *controller);
SDL_bool SDL_GameControllerHasRumble(SDL_GameController *controller);
SDL_bool SDL_GameControllerHasRumbleTriggers(SDL_GameController *controller);
int SDL_GameControllerRumble(SDL_GameController *controller, Uint16 low, Uint16 high, Uint32 ms);
int SDL_GameControllerRumbleTriggers(SDL_GameController *controller, Uint16 left, Uint16 right, Uint32 ms);
int SDL_GameControllerSetLED(SDL_GameController *controller, Uint8 r, Uint8 g, Uint8 b);

__EMTERP_END
#endif
