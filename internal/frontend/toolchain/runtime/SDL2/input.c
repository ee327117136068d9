// The keyboard and the mouse: from the host's input to their state and to events.
#include "core.h"

enum { BUTTONS = 5, DOUBLE_CLICK_MS = 500, DOUBLE_CLICK_PIXELS = 32 };

static Uint8 held[SDL_NUM_SCANCODES];
static SDL_Keycode held_as[SDL_NUM_SCANCODES];
static Uint16 modifiers;
static SDL_Point mouse, moved;
static Uint32 buttons;

__EMTERP_DEFAULT void to_logical(Sint32 *x, Sint32 *y, Sint32 *dx, Sint32 *dy) {}
__EMTERP_DEFAULT void take_pad_input(const struct input *input) {}

void push_window_event(SDL_WindowEventID id, int data1, int data2) {
  push_input_event((SDL_Event){.window = {SDL_WINDOWEVENT, 0, WINDOW_ID, id, data1, data2}});
}

// whole keeps a sum that a script has made wild within an int.
static int whole(double x) { return SDL_clamp(x, -0x3fffffff, 0x3fffffff); }

static void key(SDL_Scancode scancode, SDL_Keycode character, bool down) {
  static const Uint16 modifier_of[] = {KMOD_LCTRL, KMOD_LSHIFT, KMOD_LALT, KMOD_LGUI, KMOD_RCTRL, KMOD_RSHIFT, KMOD_RALT, KMOD_RGUI};
  if ((unsigned)scancode >= SDL_NUM_SCANCODES || (!down && !held[scancode])) return;
  bool repeat = down && held[scancode];
  if (down && !repeat) {
    held_as[scancode] = character ? character : SDL_GetKeyFromScancode(scancode);
    modifiers ^= scancode == SDL_SCANCODE_CAPSLOCK ? KMOD_CAPS : scancode == SDL_SCANCODE_NUMLOCKCLEAR ? KMOD_NUM : 0;
  }
  held[scancode] = down;
  if (scancode >= SDL_SCANCODE_LCTRL && scancode <= SDL_SCANCODE_RGUI)
    modifiers = with_flag(modifiers, modifier_of[scancode - SDL_SCANCODE_LCTRL], down);
  push_input_event((SDL_Event){.key = {down ? SDL_KEYDOWN : SDL_KEYUP, 0, WINDOW_ID, down, repeat, {scancode, held_as[scancode], modifiers}}});
}

static void place_mouse(double x, double y) {
  if (the_window) mouse = (SDL_Point){SDL_clamp(x, 0, the_window->w - 1), SDL_clamp(y, 0, the_window->h - 1)};
}

static void move(double x, double y) {
  SDL_Point was = mouse;
  place_mouse(x, y);
  // A captured mouse goes on moving at the window's edge.
  bool captured = SDL_GetRelativeMouseMode();
  int dx = whole((captured ? x : mouse.x) - was.x), dy = whole((captured ? y : mouse.y) - was.y);
  if (!dx && !dy) return;
  moved = (SDL_Point){whole((double)moved.x + dx), whole((double)moved.y + dy)};
  SDL_Event event = {.motion = {SDL_MOUSEMOTION, 0, WINDOW_ID, 0, buttons, mouse.x, mouse.y, dx, dy}};
  to_logical(&event.motion.x, &event.motion.y, &event.motion.xrel, &event.motion.yrel);
  push_input_event(event);
}

static void button(int which, bool down) {
  static struct { Uint32 time; SDL_Point at; Uint8 count; } clicks[BUTTONS + 1];
  if (which < 1 || which > BUTTONS || down == !!(buttons & SDL_BUTTON(which))) return;
  buttons ^= SDL_BUTTON(which);
  __auto_type last = &clicks[which];
  if (down) {
    Uint32 now = SDL_GetTicks();
    bool again = now - last->time < DOUBLE_CLICK_MS && SDL_max(abs(mouse.x - last->at.x), abs(mouse.y - last->at.y)) <= DOUBLE_CLICK_PIXELS;
    last->count = again ? SDL_min(last->count + 1, 255) : 1, last->time = now, last->at = mouse;
  }
  SDL_Event event = {.button = {down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP, 0, WINDOW_ID, 0, which, down, last->count, mouse.x, mouse.y}};
  to_logical(&event.button.x, &event.button.y, NULL, NULL);
  push_input_event(event);
}

void take_input(const struct input *in) {
  SDL_Event text = {.text = {SDL_TEXTINPUT, 0, WINDOW_ID}};
  switch (in->kind) {
  case IN_KEY_DOWN: case IN_KEY_UP: return key(in->code, in->character, in->kind == IN_KEY_DOWN);
  case IN_BUTTON_DOWN: case IN_BUTTON_UP: return button(in->code, in->kind == IN_BUTTON_DOWN);
  case IN_TEXT: return encode_utf8(in->character, text.text.text), push_input_event(text);
  case IN_MOVE: return move(in->x, in->y);
  case IN_MOVE_BY: return move((double)mouse.x + in->x, (double)mouse.y + in->y);
  case IN_WHEEL: return push_input_event((SDL_Event){.wheel = {SDL_MOUSEWHEEL, 0, WINDOW_ID, 0, in->x, in->y, SDL_MOUSEWHEEL_NORMAL, in->x, in->y, mouse.x, mouse.y}});
  case IN_QUIT: return push_window_event(SDL_WINDOWEVENT_CLOSE, 0, 0), push_input_event((SDL_Event){SDL_QUIT});
  case IN_RELEASE:
    SDL_ResetKeyboard();
    for (int which = 1; which <= BUTTONS; which++) button(which, false);
    return take_pad_input(in);
  default: return take_pad_input(in);
  }
}

void SDL_ResetKeyboard(void) {
  for (int scancode = 0; scancode < SDL_NUM_SCANCODES; scancode++) key(scancode, 0, false);
}

const Uint8 *SDL_GetKeyboardState(int *count) { return PUT(count, SDL_NUM_SCANCODES), held; }
SDL_Keymod SDL_GetModState(void) { return modifiers; }
void SDL_SetModState(SDL_Keymod state) { modifiers = state; }
SDL_Window *SDL_GetKeyboardFocus(void) { return the_window; }
void SDL_StartTextInput(void) { SDL_EventState(SDL_TEXTINPUT, SDL_ENABLE); }
void SDL_StopTextInput(void) { SDL_EventState(SDL_TEXTINPUT, SDL_DISABLE); }
SDL_bool SDL_IsTextInputActive(void) { return SDL_GetEventState(SDL_TEXTINPUT); }
void SDL_SetTextInputRect(const SDL_Rect *rect) {}
void SDL_ClearComposition(void) {}
SDL_bool SDL_IsTextInputShown(void) { return SDL_FALSE; }
SDL_bool SDL_HasScreenKeyboardSupport(void) { return SDL_FALSE; }
SDL_bool SDL_IsScreenKeyboardShown(SDL_Window *window) { return SDL_FALSE; }

SDL_Window *SDL_GetMouseFocus(void) { return the_window; }
Uint32 SDL_GetMouseState(int *x, int *y) { return PUT(x, mouse.x), PUT(y, mouse.y), buttons; }
Uint32 SDL_GetRelativeMouseState(int *x, int *y) { return PUT(x, moved.x), PUT(y, moved.y), moved = (SDL_Point){0}, buttons; }
void SDL_WarpMouseInWindow(SDL_Window *window, int x, int y) { place_mouse(x, y); }
SDL_bool SDL_GetRelativeMouseMode(void) { return !!(screen.flags & SCREEN_CAPTURES_MOUSE); }

int SDL_SetRelativeMouseMode(SDL_bool enable) {
  screen.flags = with_flag(screen.flags, SCREEN_CAPTURES_MOUSE, enable);
  return 0;
}

// The page always follows a drag beyond the window, so there is only the flag to keep.
int SDL_CaptureMouse(SDL_bool enable) {
  if (!the_window) return SDL_SetError("No window has focus");
  the_window->flags = with_flag(the_window->flags, SDL_WINDOW_MOUSE_CAPTURE, enable);
  return 0;
}

static SDL_Point window_corner(void) { return the_window ? the_window->position : (SDL_Point){0}; }

Uint32 SDL_GetGlobalMouseState(int *x, int *y) {
  PUT(x, whole((double)window_corner().x + mouse.x));
  PUT(y, whole((double)window_corner().y + mouse.y));
  return buttons;
}

int SDL_WarpMouseGlobal(int x, int y) {
  place_mouse((double)x - window_corner().x, (double)y - window_corner().y);
  return 0;
}
