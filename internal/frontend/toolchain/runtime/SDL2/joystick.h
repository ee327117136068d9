// What joysticks and game controllers share. Both are views of the same pad.
#pragma once
#include "core.h"

#define pad_at __sdl_pad_at
#define check_joystick __sdl_check_joystick
#define hat_bit __sdl_hat_bit
#define set_event_states __sdl_set_event_states

#define PAD_NAME "Standard Gamepad"
#define PAD_GUID "00000000656d74657270000000000000"

// The host numbers buttons and axes as a game controller does.
enum { PAD_BUTTONS = SDL_CONTROLLER_BUTTON_DPAD_RIGHT + 1, PAD_AXES = SDL_CONTROLLER_AXIS_MAX };

struct _SDL_Joystick {
  bool attached;
  SDL_JoystickID id;
  int player;
  int opens, controller_opens; // the first counts the second too
  bool buttons[PAD_BUTTONS];
  Uint8 hat;
  Sint16 axes[PAD_AXES];
};

// These two set an error when they fail.
SDL_Joystick *pad_at(int index);
bool check_joystick(const SDL_Joystick *joystick);

// hat_bit is zero for a button that is not on the direction pad.
Uint8 hat_bit(int button);
int set_event_states(Uint32 first, Uint32 last, int state);
