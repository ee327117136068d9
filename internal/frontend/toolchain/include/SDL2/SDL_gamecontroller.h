/* No game controller is ever connected. */
#ifndef SDL_gamecontroller_h_
#define SDL_gamecontroller_h_
#include "SDL_joystick.h"
#include "SDL_rwops.h"
__EMTERP_BEGIN

typedef struct SDL_GameController SDL_GameController;

typedef enum {
  SDL_CONTROLLER_AXIS_INVALID = -1, SDL_CONTROLLER_AXIS_LEFTX, SDL_CONTROLLER_AXIS_LEFTY, SDL_CONTROLLER_AXIS_RIGHTX,
  SDL_CONTROLLER_AXIS_RIGHTY, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_CONTROLLER_AXIS_MAX
} SDL_GameControllerAxis;

typedef enum {
  SDL_CONTROLLER_BUTTON_INVALID = -1, SDL_CONTROLLER_BUTTON_A, SDL_CONTROLLER_BUTTON_B, SDL_CONTROLLER_BUTTON_X,
  SDL_CONTROLLER_BUTTON_Y, SDL_CONTROLLER_BUTTON_BACK, SDL_CONTROLLER_BUTTON_GUIDE, SDL_CONTROLLER_BUTTON_START,
  SDL_CONTROLLER_BUTTON_LEFTSTICK, SDL_CONTROLLER_BUTTON_RIGHTSTICK, SDL_CONTROLLER_BUTTON_LEFTSHOULDER,
  SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, SDL_CONTROLLER_BUTTON_DPAD_UP, SDL_CONTROLLER_BUTTON_DPAD_DOWN,
  SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, SDL_CONTROLLER_BUTTON_MAX = 21
} SDL_GameControllerButton;

int SDL_GameControllerAddMappingsFromRW(SDL_RWops *stream, int close);
#define SDL_GameControllerAddMappingsFromFile(path) SDL_GameControllerAddMappingsFromRW(SDL_RWFromFile(path, "rb"), 1)
#define SDL_GameControllerEventState SDL_JoystickEventState
#define SDL_GameControllerUpdate SDL_JoystickUpdate
const char *SDL_GameControllerGetStringForButton(SDL_GameControllerButton button);
SDL_GameControllerButton SDL_GameControllerGetButtonFromString(const char *name);
SDL_bool SDL_IsGameController(int index);
SDL_GameController *SDL_GameControllerOpen(int index);
void SDL_GameControllerClose(SDL_GameController *controller);
const char *SDL_GameControllerName(SDL_GameController *controller);
Sint16 SDL_GameControllerGetAxis(SDL_GameController *controller, SDL_GameControllerAxis axis);
Uint8 SDL_GameControllerGetButton(SDL_GameController *controller, SDL_GameControllerButton button);

__EMTERP_END
#endif
