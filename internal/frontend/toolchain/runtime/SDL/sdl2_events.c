// SDL 2's events as notices, and the joysticks that they name.
#include <SDL2/SDL.h>

#include "bridge.h"

static bool next_event(SDL_Event *event, SDL_eventaction action) { return SDL_PeepEvents(event, 1, action, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0; }

static Uint32 first_character(const char *utf8) {
  const Uint8 *bytes = (const Uint8 *)utf8;
  if (bytes[0] < 0x80) return bytes[0];
  int size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
  Uint32 character = bytes[0] & 0x7f >> size;
  for (int i = 1; i < size; i++) character = character << 6 | (bytes[i] & 0x3f);
  return character;
}

// key_notice joins a key with the text that follows it.
static struct notice key_notice(const SDL_KeyboardEvent *key) {
  struct notice n = {key->repeat ? NOTICE_REPEAT : NOTICE_KEY, key->state, key->keysym.scancode, key->keysym.sym};
  SDL_Event text;
  if (n.on && next_event(&text, SDL_PEEKEVENT) && text.type == SDL_TEXTINPUT) {
    next_event(&text, SDL_GETEVENT);
    n.character = first_character(text.text.text);
  }
  return n;
}

static int device_index(SDL_JoystickID id) {
  for (int index = 0; index < SDL_NumJoysticks(); index++)
    if (SDL_JoystickGetDeviceInstanceID(index) == id) return index;
  return -1;
}

const char *SDL1_JoystickName(int index) { return SDL_JoystickNameForIndex(index); }
int SDL_JoystickOpened(int index) { return SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index)) != NULL; }
int SDL_JoystickIndex(SDL_Joystick *joystick) { return device_index(SDL_JoystickInstanceID(joystick)); }

static bool translate_window(Uint8 id, struct notice *n) {
  switch (id) {
  case SDL_WINDOWEVENT_FOCUS_GAINED:
  case SDL_WINDOWEVENT_FOCUS_LOST:
    *n = (struct notice){NOTICE_FOCUS, id == SDL_WINDOWEVENT_FOCUS_GAINED};
    return true;
  case SDL_WINDOWEVENT_ENTER:
  case SDL_WINDOWEVENT_LEAVE:
    *n = (struct notice){NOTICE_HOVER, id == SDL_WINDOWEVENT_ENTER};
    return true;
  case SDL_WINDOWEVENT_EXPOSED:
    *n = (struct notice){NOTICE_EXPOSED};
    return true;
  default:
    return false;
  }
}

static bool translate(const SDL_Event *e, struct notice *n) {
  switch (e->type) {
  case SDL_KEYDOWN:
  case SDL_KEYUP:
    *n = key_notice(&e->key);
    return true;
  case SDL_TEXTINPUT:
    *n = (struct notice){NOTICE_TEXT, .character = first_character(e->text.text)};
    return true;
  case SDL_MOUSEMOTION:
    *n = (struct notice){NOTICE_MOTION, .x = e->motion.x, .y = e->motion.y, .dx = e->motion.xrel, .dy = e->motion.yrel};
    return true;
  case SDL_MOUSEBUTTONDOWN:
  case SDL_MOUSEBUTTONUP:
    *n = (struct notice){NOTICE_BUTTON, e->button.state, e->button.button};
    return true;
  case SDL_MOUSEWHEEL:
    *n = (struct notice){NOTICE_WHEEL, .value = e->wheel.y};
    return true;
  case SDL_JOYAXISMOTION:
    *n = (struct notice){NOTICE_JOY_AXIS, .code = e->jaxis.axis, .value = e->jaxis.value, .device = device_index(e->jaxis.which)};
    return true;
  case SDL_JOYHATMOTION:
    *n = (struct notice){NOTICE_JOY_HAT, .code = e->jhat.hat, .value = e->jhat.value, .device = device_index(e->jhat.which)};
    return true;
  case SDL_JOYBUTTONDOWN:
  case SDL_JOYBUTTONUP:
    *n = (struct notice){NOTICE_JOY_BUTTON, e->jbutton.state, e->jbutton.button, .device = device_index(e->jbutton.which)};
    return true;
  case SDL_QUIT:
    *n = (struct notice){NOTICE_QUIT};
    return true;
  case SDL_WINDOWEVENT:
    return translate_window(e->window.event, n);
  default:
    return false;
  }
}

void sdl2_pump(void) { SDL_PumpEvents(); }

bool sdl2_next_notice(struct notice *notice) {
  SDL_Event event;
  while (next_event(&event, SDL_GETEVENT))
    if (translate(&event, notice)) return true;
  return false;
}

void sdl2_wait(int ms) { SDL_WaitEventTimeout(NULL, ms); }
void sdl2_wake(void) { SDL_PushEvent(&(SDL_Event){SDL_USEREVENT}); }
