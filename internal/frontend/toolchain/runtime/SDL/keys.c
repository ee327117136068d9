// The keys that are not characters: where they lie, and their names.
#include "internal.h"

// The scancodes are SDL 2's, which are those of USB. A key with none is on no keyboard that the host knows.
static const struct key {
  Uint16 key;
  Uint8 scancode;
  const char *name;
} keys[] = {
    {SDLK_RETURN, 40, "return"}, {SDLK_ESCAPE, 41, "escape"}, {SDLK_BACKSPACE, 42, "backspace"}, {SDLK_TAB, 43, "tab"},
    {SDLK_SPACE, 44, "space"}, {SDLK_CAPSLOCK, 57, "caps lock"},
    {SDLK_F1, 58, "f1"}, {SDLK_F2, 59, "f2"}, {SDLK_F3, 60, "f3"}, {SDLK_F4, 61, "f4"}, {SDLK_F5, 62, "f5"}, {SDLK_F6, 63, "f6"},
    {SDLK_F7, 64, "f7"}, {SDLK_F8, 65, "f8"}, {SDLK_F9, 66, "f9"}, {SDLK_F10, 67, "f10"}, {SDLK_F11, 68, "f11"}, {SDLK_F12, 69, "f12"},
    {SDLK_F13, 104, "f13"}, {SDLK_F14, 105, "f14"}, {SDLK_F15, 106, "f15"},
    {SDLK_PRINT, 70, "print screen"}, {SDLK_SCROLLOCK, 71, "scroll lock"}, {SDLK_PAUSE, 72, "pause"}, {SDLK_INSERT, 73, "insert"},
    {SDLK_HOME, 74, "home"}, {SDLK_PAGEUP, 75, "page up"}, {SDLK_DELETE, 76, "delete"}, {SDLK_END, 77, "end"},
    {SDLK_PAGEDOWN, 78, "page down"}, {SDLK_RIGHT, 79, "right"}, {SDLK_LEFT, 80, "left"}, {SDLK_DOWN, 81, "down"}, {SDLK_UP, 82, "up"},
    {SDLK_NUMLOCK, 83, "numlock"}, {SDLK_KP_DIVIDE, 84, "[/]"}, {SDLK_KP_MULTIPLY, 85, "[*]"}, {SDLK_KP_MINUS, 86, "[-]"},
    {SDLK_KP_PLUS, 87, "[+]"}, {SDLK_KP_ENTER, 88, "enter"}, {SDLK_KP1, 89, "[1]"}, {SDLK_KP2, 90, "[2]"}, {SDLK_KP3, 91, "[3]"},
    {SDLK_KP4, 92, "[4]"}, {SDLK_KP5, 93, "[5]"}, {SDLK_KP6, 94, "[6]"}, {SDLK_KP7, 95, "[7]"}, {SDLK_KP8, 96, "[8]"},
    {SDLK_KP9, 97, "[9]"}, {SDLK_KP0, 98, "[0]"}, {SDLK_KP_PERIOD, 99, "[.]"}, {SDLK_KP_EQUALS, 103, "equals"},
    {SDLK_MENU, 101, "menu"}, {SDLK_POWER, 102, "power"}, {SDLK_HELP, 117, "help"}, {SDLK_UNDO, 122, "undo"},
    {SDLK_SYSREQ, 154, "sys req"}, {SDLK_CLEAR, 156, "clear"},
    {SDLK_LCTRL, 224, "left ctrl"}, {SDLK_LSHIFT, 225, "left shift"}, {SDLK_LALT, 226, "left alt"}, {SDLK_LSUPER, 227, "left super"},
    {SDLK_RCTRL, 228, "right ctrl"}, {SDLK_RSHIFT, 229, "right shift"}, {SDLK_RALT, 230, "right alt"}, {SDLK_RSUPER, 231, "right super"},
    {SDLK_LMETA, 0, "left meta"}, {SDLK_RMETA, 0, "right meta"}, {SDLK_MODE, 0, "alt gr"}, {SDLK_COMPOSE, 0, "compose"},
    {SDLK_BREAK, 0, "break"}, {SDLK_EURO, 0, "euro"},
};

SDLKey key_at(int scancode, int character) {
  for (size_t i = 0; scancode && i < SDL_arraysize(keys); i++)
    if (keys[i].scancode == scancode) return keys[i].key;
  return character > 0 && character <= SDLK_WORLD_95 ? character : SDLK_UNKNOWN;
}

char *SDL_GetKeyName(SDLKey key) {
  static char made[SDLK_WORLD_95 + 1][sizeof "world 95"];
  for (size_t i = 0; i < SDL_arraysize(keys); i++)
    if (keys[i].key == key) return (char *)keys[i].name;
  if (key >= SDLK_WORLD_0 && key <= SDLK_WORLD_95) snprintf(made[key], sizeof *made, "world %d", key - SDLK_WORLD_0);
  else if (key > ' ' && key <= SDLK_z && !isupper(key) && key != '%') made[key][0] = key;
  else return "unknown key";
  return made[key];
}
