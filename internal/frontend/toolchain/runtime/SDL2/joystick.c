// The host's gamepads: their state, their events, and the pad as a joystick.
#include "joystick.h"

enum { MAX_PADS = 8, JOYSTICK_BUTTONS = SDL_CONTROLLER_BUTTON_DPAD_UP };

// By the host's number for each. They are static, so that a pointer to a closed one can be refused.
static SDL_Joystick pads[MAX_PADS];
#define EACH_PAD(pad) for (SDL_Joystick *pad = pads; pad < pads + MAX_PADS; pad++)

static Uint32 running; // of the two subsystems

static int index_of(const SDL_Joystick *joystick) {
  int index = 0;
  for (const SDL_Joystick *pad = pads; pad < joystick; pad++) index += pad->attached;
  return index;
}

static void announce(Uint32 subsystems, Uint32 joystick_type, Uint32 controller_type, int which) {
  if (subsystems & SDL_INIT_GAMECONTROLLER) push_input_event((SDL_Event){.cdevice = {controller_type, 0, which}});
  if (subsystems & SDL_INIT_JOYSTICK) push_input_event((SDL_Event){.jdevice = {joystick_type, 0, which}});
}

void start_pads(Uint32 subsystems) {
  subsystems &= SDL_INIT_JOYSTICK | SDL_INIT_GAMECONTROLLER;
  if (!subsystems) return;
  pump_input(false); // a program counts the pads before it looks for events
  running |= subsystems;
  EACH_PAD(pad)
    if (pad->attached) announce(subsystems, SDL_JOYDEVICEADDED, SDL_CONTROLLERDEVICEADDED, index_of(pad));
}

void stop_pads(Uint32 subsystems) {
  running &= ~subsystems;
  EACH_PAD(pad) {
    if (subsystems & SDL_INIT_GAMECONTROLLER)
      for (; pad->controller_opens; pad->controller_opens--) SDL_JoystickClose(pad);
    if (subsystems & SDL_INIT_JOYSTICK) pad->opens = pad->controller_opens = 0;
  }
}

Uint8 hat_bit(int button) {
  switch (button) {
  case SDL_CONTROLLER_BUTTON_DPAD_UP: return SDL_HAT_UP;
  case SDL_CONTROLLER_BUTTON_DPAD_DOWN: return SDL_HAT_DOWN;
  case SDL_CONTROLLER_BUTTON_DPAD_LEFT: return SDL_HAT_LEFT;
  case SDL_CONTROLLER_BUTTON_DPAD_RIGHT: return SDL_HAT_RIGHT;
  default: return 0;
  }
}

static void set_button(SDL_Joystick *pad, int button, bool down) {
  if ((unsigned)button >= PAD_BUTTONS || pad->buttons[button] == down) return;
  pad->buttons[button] = down;
  pad->hat ^= hat_bit(button);
  if (pad->controller_opens)
    push_input_event((SDL_Event){.cbutton = {down ? SDL_CONTROLLERBUTTONDOWN : SDL_CONTROLLERBUTTONUP, 0, pad->id, button, down}});
  if (!pad->opens) return;
  if (hat_bit(button)) push_input_event((SDL_Event){.jhat = {SDL_JOYHATMOTION, 0, pad->id, 0, pad->hat}});
  else push_input_event((SDL_Event){.jbutton = {down ? SDL_JOYBUTTONDOWN : SDL_JOYBUTTONUP, 0, pad->id, button, down}});
}

static void set_axis(SDL_Joystick *pad, int axis, int value) {
  int least = axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT ? 0 : SDL_JOYSTICK_AXIS_MIN;
  value = SDL_clamp(value, least, SDL_JOYSTICK_AXIS_MAX);
  if ((unsigned)axis >= PAD_AXES || pad->axes[axis] == value) return;
  pad->axes[axis] = value;
  if (pad->controller_opens) push_input_event((SDL_Event){.caxis = {SDL_CONTROLLERAXISMOTION, 0, pad->id, axis, .value = value}});
  if (pad->opens) push_input_event((SDL_Event){.jaxis = {SDL_JOYAXISMOTION, 0, pad->id, axis, .value = value}});
}

static void release(SDL_Joystick *pad) {
  for (int button = 0; button < PAD_BUTTONS; button++) set_button(pad, button, false);
  for (int axis = 0; axis < PAD_AXES; axis++) set_axis(pad, axis, 0);
}

// A pad that comes back while its handle is still open is the same joystick again.
static void attach(SDL_Joystick *pad) {
  static SDL_JoystickID next_id;
  if (pad->attached) return;
  pad->attached = true;
  if (!pad->opens) {
    pad->id = next_id++;
    pad->player = pad - pads;
  }
  announce(running, SDL_JOYDEVICEADDED, SDL_CONTROLLERDEVICEADDED, index_of(pad));
}

static void detach(SDL_Joystick *pad) {
  if (!pad->attached) return;
  release(pad);
  pad->attached = false;
  announce(running, SDL_JOYDEVICEREMOVED, SDL_CONTROLLERDEVICEREMOVED, pad->id);
}

void take_pad_input(const struct input *in) {
  if (in->kind == IN_RELEASE) EACH_PAD(pad) release(pad);
  if (in->kind < IN_PAD_ATTACH || in->pad < 1 || in->pad > MAX_PADS) return;
  SDL_Joystick *pad = &pads[in->pad - 1];
  // A pad that is used is there, though the program may have started too late to hear of it.
  if (in->kind == IN_PAD_ATTACH || in->kind == IN_PAD_DOWN || (in->kind == IN_PAD_AXIS && in->x)) attach(pad);
  if (in->kind == IN_PAD_DETACH) detach(pad);
  if (in->kind == IN_PAD_DOWN || in->kind == IN_PAD_UP) set_button(pad, in->code, in->kind == IN_PAD_DOWN);
  if (in->kind == IN_PAD_AXIS) set_axis(pad, in->code, in->x);
}

int SDL_NumJoysticks(void) { return running & SDL_INIT_JOYSTICK ? index_of(pads + MAX_PADS) : 0; }

SDL_Joystick *pad_at(int index) {
  EACH_PAD(pad)
    if (running & SDL_INIT_JOYSTICK && pad->attached && index_of(pad) == index) return pad;
  return null_after(SDL_SetError("There are %d joysticks available", SDL_NumJoysticks()));
}

bool check_joystick(const SDL_Joystick *joystick) {
  EACH_PAD(pad)
    if (pad == joystick && pad->opens) return true;
  SDL_InvalidParamError("joystick");
  return false;
}

int set_event_states(Uint32 first, Uint32 last, int state) {
  bool any = false;
  for (Uint32 type = first; type <= last; type++) any |= SDL_EventState(type, state);
  return state == SDL_QUERY ? any : state;
}

int SDL_JoystickEventState(int state) { return set_event_states(SDL_JOYAXISMOTION, SDL_JOYBATTERYUPDATED, state); }
void SDL_JoystickUpdate(void) { SDL_PumpEvents(); }

// The pads change only while a thread pumps events.
void SDL_LockJoysticks(void) {}
void SDL_UnlockJoysticks(void) {}

SDL_Joystick *SDL_JoystickOpen(int index) {
  SDL_Joystick *pad = pad_at(index);
  if (pad) pad->opens++;
  return pad;
}

void SDL_JoystickClose(SDL_Joystick *joystick) {
  if (check_joystick(joystick)) joystick->opens--;
}

SDL_Joystick *SDL_JoystickFromInstanceID(SDL_JoystickID id) {
  EACH_PAD(pad)
    if (pad->opens && pad->id == id) return pad;
  return NULL;
}

SDL_Joystick *SDL_JoystickFromPlayerIndex(int player) {
  EACH_PAD(pad)
    if (pad->opens && pad->player == player) return pad;
  return NULL;
}

static SDL_JoystickGUID guid_if(bool valid) { return SDL_GUIDFromString(valid ? PAD_GUID : ""); }

const char *SDL_JoystickNameForIndex(int index) { return pad_at(index) ? PAD_NAME : NULL; }
const char *SDL_JoystickPathForIndex(int index) { return null_after(SDL_Unsupported()); }
int SDL_JoystickGetDevicePlayerIndex(int index) { return pad_at(index) ? pad_at(index)->player : -1; }
SDL_JoystickID SDL_JoystickGetDeviceInstanceID(int index) { return pad_at(index) ? pad_at(index)->id : -1; }
SDL_JoystickGUID SDL_JoystickGetDeviceGUID(int index) { return guid_if(pad_at(index)); }
SDL_JoystickType SDL_JoystickGetDeviceType(int index) { return pad_at(index) ? SDL_JOYSTICK_TYPE_GAMECONTROLLER : SDL_JOYSTICK_TYPE_UNKNOWN; }
Uint16 SDL_JoystickGetDeviceVendor(int index) { return 0; }
Uint16 SDL_JoystickGetDeviceProduct(int index) { return 0; }
Uint16 SDL_JoystickGetDeviceProductVersion(int index) { return 0; }
SDL_bool SDL_JoystickIsVirtual(int index) { return SDL_FALSE; }

const char *SDL_JoystickName(SDL_Joystick *joystick) { return check_joystick(joystick) ? PAD_NAME : NULL; }
const char *SDL_JoystickPath(SDL_Joystick *joystick) { return null_after(SDL_Unsupported()); }
const char *SDL_JoystickGetSerial(SDL_Joystick *joystick) { return NULL; }
int SDL_JoystickGetPlayerIndex(SDL_Joystick *joystick) { return check_joystick(joystick) ? joystick->player : -1; }
SDL_JoystickID SDL_JoystickInstanceID(SDL_Joystick *joystick) { return check_joystick(joystick) ? joystick->id : -1; }
SDL_JoystickGUID SDL_JoystickGetGUID(SDL_Joystick *joystick) { return guid_if(check_joystick(joystick)); }
SDL_bool SDL_JoystickGetAttached(SDL_Joystick *joystick) { return check_joystick(joystick) && joystick->attached; }
SDL_JoystickPowerLevel SDL_JoystickCurrentPowerLevel(SDL_Joystick *joystick) { return SDL_JOYSTICK_POWER_UNKNOWN; }
Uint16 SDL_JoystickGetVendor(SDL_Joystick *joystick) { return 0; }
Uint16 SDL_JoystickGetProduct(SDL_Joystick *joystick) { return 0; }
Uint16 SDL_JoystickGetProductVersion(SDL_Joystick *joystick) { return 0; }

SDL_JoystickType SDL_JoystickGetType(SDL_Joystick *joystick) {
  return check_joystick(joystick) ? SDL_JOYSTICK_TYPE_GAMECONTROLLER : SDL_JOYSTICK_TYPE_UNKNOWN;
}

void SDL_JoystickSetPlayerIndex(SDL_Joystick *joystick, int player) {
  if (check_joystick(joystick)) joystick->player = player;
}

int SDL_JoystickNumAxes(SDL_Joystick *joystick) { return check_joystick(joystick) ? PAD_AXES : -1; }
int SDL_JoystickNumBalls(SDL_Joystick *joystick) { return check_joystick(joystick) ? 0 : -1; }
int SDL_JoystickNumHats(SDL_Joystick *joystick) { return check_joystick(joystick) ? 1 : -1; }
int SDL_JoystickNumButtons(SDL_Joystick *joystick) { return check_joystick(joystick) ? JOYSTICK_BUTTONS : -1; }

static bool has(SDL_Joystick *joystick, int number, int count, const char *things) {
  if (!check_joystick(joystick)) return false;
  if (number >= 0 && number < count) return true;
  SDL_SetError("Joystick only has %d %s", count, things);
  return false;
}

Sint16 SDL_JoystickGetAxis(SDL_Joystick *joystick, int axis) { return has(joystick, axis, PAD_AXES, "axes") ? joystick->axes[axis] : 0; }
Uint8 SDL_JoystickGetHat(SDL_Joystick *joystick, int hat) { return has(joystick, hat, 1, "hats") ? joystick->hat : SDL_HAT_CENTERED; }
Uint8 SDL_JoystickGetButton(SDL_Joystick *joystick, int button) { return has(joystick, button, JOYSTICK_BUTTONS, "buttons") && joystick->buttons[button]; }
int SDL_JoystickGetBall(SDL_Joystick *joystick, int ball, int *dx, int *dy) { return SDL_SetError("Joystick only has 0 balls"); }

SDL_bool SDL_JoystickGetAxisInitialState(SDL_Joystick *joystick, int axis, Sint16 *state) {
  PUT(state, 0);
  return has(joystick, axis, PAD_AXES, "axes");
}

SDL_bool SDL_JoystickHasLED(SDL_Joystick *joystick) { return SDL_FALSE; }
SDL_bool SDL_JoystickHasRumble(SDL_Joystick *joystick) { return SDL_FALSE; }
SDL_bool SDL_JoystickHasRumbleTriggers(SDL_Joystick *joystick) { return SDL_FALSE; }
int SDL_JoystickRumble(SDL_Joystick *joystick, Uint16 low, Uint16 high, Uint32 ms) { return SDL_Unsupported(); }
int SDL_JoystickRumbleTriggers(SDL_Joystick *joystick, Uint16 left, Uint16 right, Uint32 ms) { return SDL_Unsupported(); }
int SDL_JoystickSetLED(SDL_Joystick *joystick, Uint8 r, Uint8 g, Uint8 b) { return SDL_Unsupported(); }

void SDL_GUIDToString(SDL_GUID guid, char *to, int size) {
  if (!to || size <= 0) return;
  *to = 0;
  for (int i = 0; i < (int)sizeof guid && 2 * i + 2 < size; i++) snprintf(to + 2 * i, 3, "%02x", guid.data[i]);
}

static int hex_digit(Uint8 c) { return isdigit(c) ? c - '0' : isxdigit(c) ? tolower(c) - 'a' + 10 : 0; }

SDL_GUID SDL_GUIDFromString(const char *text) {
  SDL_GUID guid = {0};
  for (size_t i = 0; text && i < sizeof guid && text[0] && text[1]; i++, text += 2) guid.data[i] = hex_digit(text[0]) << 4 | hex_digit(text[1]);
  return guid;
}
