// A pad as a game controller, whose handle is that of the joystick.
#include "joystick.h"

// Games keep these names in their settings.
static const char *const button_names[SDL_CONTROLLER_BUTTON_MAX] = {
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder", "rightshoulder",
    "dpup", "dpdown", "dpleft", "dpright", "misc1", "paddle1", "paddle2", "paddle3", "paddle4", "touchpad",
};
static const char *const axis_names[PAD_AXES] = {"leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger"};

static int find_name(const char *const *names, int count, const char *name) {
  for (int i = 0; name && i < count; i++)
    if (!strcasecmp(name, names[i])) return i;
  return -1;
}

const char *SDL_GameControllerGetStringForButton(SDL_GameControllerButton button) {
  return (unsigned)button < SDL_CONTROLLER_BUTTON_MAX ? button_names[button] : NULL;
}

const char *SDL_GameControllerGetStringForAxis(SDL_GameControllerAxis axis) { return (unsigned)axis < PAD_AXES ? axis_names[axis] : NULL; }
SDL_GameControllerButton SDL_GameControllerGetButtonFromString(const char *name) { return find_name(button_names, SDL_CONTROLLER_BUTTON_MAX, name); }

SDL_GameControllerAxis SDL_GameControllerGetAxisFromString(const char *name) {
  if (name && (*name == '+' || *name == '-')) name++;
  return find_name(axis_names, PAD_AXES, name);
}

static SDL_GameController *as_controller(SDL_Joystick *pad) { return pad && pad->controller_opens ? (SDL_GameController *)pad : NULL; }

static SDL_Joystick *pad_of(SDL_GameController *controller) {
  SDL_Joystick *pad = (SDL_Joystick *)controller;
  return check_joystick(pad) && pad->controller_opens ? pad : null_after(SDL_InvalidParamError("gamecontroller"));
}

SDL_GameController *SDL_GameControllerOpen(int index) {
  SDL_Joystick *pad = SDL_JoystickOpen(index);
  if (pad) pad->controller_opens++;
  return as_controller(pad);
}

void SDL_GameControllerClose(SDL_GameController *controller) {
  SDL_Joystick *pad = pad_of(controller);
  if (!pad) return;
  pad->controller_opens--;
  SDL_JoystickClose(pad);
}

int SDL_GameControllerEventState(int state) { return set_event_states(SDL_CONTROLLERAXISMOTION, SDL_CONTROLLERSENSORUPDATE, state); }
void SDL_GameControllerUpdate(void) { SDL_JoystickUpdate(); }
SDL_bool SDL_IsGameController(int index) { return pad_at(index) != NULL; }
const char *SDL_GameControllerNameForIndex(int index) { return SDL_JoystickNameForIndex(index); }
SDL_GameControllerType SDL_GameControllerTypeForIndex(int index) { return SDL_CONTROLLER_TYPE_UNKNOWN; }
SDL_GameController *SDL_GameControllerFromInstanceID(SDL_JoystickID id) { return as_controller(SDL_JoystickFromInstanceID(id)); }
SDL_GameController *SDL_GameControllerFromPlayerIndex(int player) { return as_controller(SDL_JoystickFromPlayerIndex(player)); }

SDL_Joystick *SDL_GameControllerGetJoystick(SDL_GameController *controller) { return pad_of(controller); }
const char *SDL_GameControllerName(SDL_GameController *controller) { return SDL_JoystickName(pad_of(controller)); }
const char *SDL_GameControllerGetSerial(SDL_GameController *controller) { return NULL; }
SDL_GameControllerType SDL_GameControllerGetType(SDL_GameController *controller) { return SDL_CONTROLLER_TYPE_UNKNOWN; }
int SDL_GameControllerGetPlayerIndex(SDL_GameController *controller) { return SDL_JoystickGetPlayerIndex(pad_of(controller)); }
void SDL_GameControllerSetPlayerIndex(SDL_GameController *controller, int player) { SDL_JoystickSetPlayerIndex(pad_of(controller), player); }
SDL_bool SDL_GameControllerGetAttached(SDL_GameController *controller) { return SDL_JoystickGetAttached(pad_of(controller)); }
Uint16 SDL_GameControllerGetVendor(SDL_GameController *controller) { return 0; }
Uint16 SDL_GameControllerGetProduct(SDL_GameController *controller) { return 0; }
Uint16 SDL_GameControllerGetProductVersion(SDL_GameController *controller) { return 0; }

SDL_bool SDL_GameControllerHasAxis(SDL_GameController *controller, SDL_GameControllerAxis axis) { return pad_of(controller) && (unsigned)axis < PAD_AXES; }
Sint16 SDL_GameControllerGetAxis(SDL_GameController *controller, SDL_GameControllerAxis axis) { return SDL_JoystickGetAxis(pad_of(controller), axis); }

SDL_bool SDL_GameControllerHasButton(SDL_GameController *controller, SDL_GameControllerButton button) {
  return pad_of(controller) && (unsigned)button < PAD_BUTTONS;
}

Uint8 SDL_GameControllerGetButton(SDL_GameController *controller, SDL_GameControllerButton button) {
  return SDL_GameControllerHasButton(controller, button) && pad_of(controller)->buttons[button];
}

SDL_GameControllerButtonBind SDL_GameControllerGetBindForAxis(SDL_GameController *controller, SDL_GameControllerAxis axis) {
  if (!SDL_GameControllerHasAxis(controller, axis)) return (SDL_GameControllerButtonBind){SDL_CONTROLLER_BINDTYPE_NONE};
  return (SDL_GameControllerButtonBind){SDL_CONTROLLER_BINDTYPE_AXIS, {.axis = axis}};
}

SDL_GameControllerButtonBind SDL_GameControllerGetBindForButton(SDL_GameController *controller, SDL_GameControllerButton button) {
  if (!SDL_GameControllerHasButton(controller, button)) return (SDL_GameControllerButtonBind){SDL_CONTROLLER_BINDTYPE_NONE};
  if (hat_bit(button)) return (SDL_GameControllerButtonBind){SDL_CONTROLLER_BINDTYPE_HAT, {.hat = {0, hat_bit(button)}}};
  return (SDL_GameControllerButtonBind){SDL_CONTROLLER_BINDTYPE_BUTTON, {.button = button}};
}

int SDL_GameControllerGetNumTouchpads(SDL_GameController *controller) { return 0; }
SDL_bool SDL_GameControllerHasSensor(SDL_GameController *controller, SDL_SensorType type) { return SDL_FALSE; }
int SDL_GameControllerSetSensorEnabled(SDL_GameController *controller, SDL_SensorType type, SDL_bool enabled) { return SDL_Unsupported(); }
SDL_bool SDL_GameControllerIsSensorEnabled(SDL_GameController *controller, SDL_SensorType type) { return SDL_FALSE; }
int SDL_GameControllerGetSensorData(SDL_GameController *controller, SDL_SensorType type, float *data, int count) { return SDL_Unsupported(); }
SDL_bool SDL_GameControllerHasLED(SDL_GameController *controller) { return SDL_FALSE; }
SDL_bool SDL_GameControllerHasRumble(SDL_GameController *controller) { return SDL_FALSE; }
SDL_bool SDL_GameControllerHasRumbleTriggers(SDL_GameController *controller) { return SDL_FALSE; }
int SDL_GameControllerRumble(SDL_GameController *controller, Uint16 low, Uint16 high, Uint32 ms) { return SDL_Unsupported(); }
int SDL_GameControllerRumbleTriggers(SDL_GameController *controller, Uint16 left, Uint16 right, Uint32 ms) { return SDL_Unsupported(); }
int SDL_GameControllerSetLED(SDL_GameController *controller, Uint8 r, Uint8 g, Uint8 b) { return SDL_Unsupported(); }
