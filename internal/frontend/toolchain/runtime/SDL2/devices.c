// A machine without joysticks or game controllers.
#include "internal.h"

static void *no_joystick(void) { return SDL_SetError("There are 0 joysticks available"), NULL; }

int SDL_NumJoysticks(void) { return 0; }
SDL_Joystick *SDL_JoystickOpen(int index) { return no_joystick(); }
void SDL_JoystickClose(SDL_Joystick *joystick) {}
void SDL_JoystickUpdate(void) {}
int SDL_JoystickEventState(int state) { return state == SDL_QUERY ? SDL_ENABLE : state; }
const char *SDL_JoystickName(SDL_Joystick *joystick) { return no_joystick(); }
int SDL_JoystickNumAxes(SDL_Joystick *joystick) { return no_joystick(), -1; }
int SDL_JoystickNumButtons(SDL_Joystick *joystick) { return no_joystick(), -1; }
Sint16 SDL_JoystickGetAxis(SDL_Joystick *joystick, int axis) { return 0; }
Uint8 SDL_JoystickGetButton(SDL_Joystick *joystick, int button) { return 0; }
Uint8 SDL_JoystickGetHat(SDL_Joystick *joystick, int hat) { return SDL_HAT_CENTERED; }

// Games keep these names in their settings.
static const char *const button_names[SDL_CONTROLLER_BUTTON_MAX] = {
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder", "rightshoulder",
    "dpup", "dpdown", "dpleft", "dpright", "misc1", "paddle1", "paddle2", "paddle3", "paddle4", "touchpad",
};

const char *SDL_GameControllerGetStringForButton(SDL_GameControllerButton button) {
  return (unsigned)button < SDL_CONTROLLER_BUTTON_MAX ? button_names[button] : NULL;
}

SDL_GameControllerButton SDL_GameControllerGetButtonFromString(const char *name) {
  for (int i = 0; name && i < SDL_CONTROLLER_BUTTON_MAX; i++)
    if (!strcasecmp(name, button_names[i])) return i;
  return SDL_CONTROLLER_BUTTON_INVALID;
}

int SDL_GameControllerAddMappingsFromRW(SDL_RWops *stream, int close) {
  if (stream && close) SDL_RWclose(stream);
  return stream ? 0 : -1;
}

SDL_bool SDL_IsGameController(int index) { return SDL_FALSE; }
SDL_GameController *SDL_GameControllerOpen(int index) { return no_joystick(); }
void SDL_GameControllerClose(SDL_GameController *controller) {}
const char *SDL_GameControllerName(SDL_GameController *controller) { return no_joystick(); }
Sint16 SDL_GameControllerGetAxis(SDL_GameController *controller, SDL_GameControllerAxis axis) { return 0; }
Uint8 SDL_GameControllerGetButton(SDL_GameController *controller, SDL_GameControllerButton button) { return 0; }
