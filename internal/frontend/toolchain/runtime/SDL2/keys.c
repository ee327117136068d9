// The names of keys, and what they mean on a US keyboard.
#include "core.h"

// The characters of the scancodes from A to the slash.
static const char characters[] = "abcdefghijklmnopqrstuvwxyz1234567890\r\033\b\t -=[]\\#;'`,./";

static const char *const names[] = {
    [SDL_SCANCODE_A] = "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S", "T", "U",
    "V", "W", "X", "Y", "Z", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "Return", "Escape", "Backspace", "Tab", "Space",
    "-", "=", "[", "]", "\\", "#", ";", "'", "`", ",", ".", "/", "CapsLock", "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9",
    "F10", "F11", "F12", "PrintScreen", "ScrollLock", "Pause", "Insert", "Home", "PageUp", "Delete", "End", "PageDown", "Right",
    "Left", "Down", "Up", "Numlock", "Keypad /", "Keypad *", "Keypad -", "Keypad +", "Keypad Enter", "Keypad 1", "Keypad 2",
    "Keypad 3", "Keypad 4", "Keypad 5", "Keypad 6", "Keypad 7", "Keypad 8", "Keypad 9", "Keypad 0", "Keypad .",
    [SDL_SCANCODE_APPLICATION] = "Application", "Power", "Keypad =", "F13", "F14", "F15", "F16", "F17", "F18", "F19", "F20",
    "F21", "F22", "F23", "F24", "Execute", "Help", "Menu", "Select", "Stop", "Again", "Undo", "Cut", "Copy", "Paste", "Find",
    "Mute", "VolumeUp", "VolumeDown", [SDL_SCANCODE_KP_COMMA] = "Keypad ,", "Keypad = (AS400)",
    [SDL_SCANCODE_ALTERASE] = "AltErase", "SysReq", "Cancel", "Clear", "Prior", "Return", "Separator", "Out", "Oper",
    "Clear / Again", "CrSel", "ExSel", [SDL_SCANCODE_KP_00] = "Keypad 00", "Keypad 000", "ThousandsSeparator", "DecimalSeparator",
    "CurrencyUnit", "CurrencySubUnit", "Keypad (", "Keypad )", "Keypad {", "Keypad }", "Keypad Tab", "Keypad Backspace",
    "Keypad A", "Keypad B", "Keypad C", "Keypad D", "Keypad E", "Keypad F", "Keypad XOR", "Keypad ^", "Keypad %", "Keypad <",
    "Keypad >", "Keypad &", "Keypad &&", "Keypad |", "Keypad ||", "Keypad :", "Keypad #", "Keypad Space", "Keypad @", "Keypad !",
    "Keypad MemStore", "Keypad MemRecall", "Keypad MemClear", "Keypad MemAdd", "Keypad MemSubtract", "Keypad MemMultiply",
    "Keypad MemDivide", "Keypad +/-", "Keypad Clear", "Keypad ClearEntry", "Keypad Binary", "Keypad Octal", "Keypad Decimal",
    "Keypad Hexadecimal", [SDL_SCANCODE_LCTRL] = "Left Ctrl", "Left Shift", "Left Alt", "Left GUI", "Right Ctrl", "Right Shift",
    "Right Alt", "Right GUI", [SDL_SCANCODE_MODE] = "ModeSwitch", "AudioNext", "AudioPrev", "AudioStop", "AudioPlay", "AudioMute",
    "MediaSelect", "WWW", "Mail", "Calculator", "Computer", "AC Search", "AC Home", "AC Back", "AC Forward", "AC Stop",
    "AC Refresh", "AC Bookmarks", "BrightnessDown", "BrightnessUp", "DisplaySwitch", "KBDIllumToggle", "KBDIllumDown",
    "KBDIllumUp", "Eject", "Sleep", "App1", "App2", "AudioRewind", "AudioFastForward", "SoftLeft", "SoftRight", "Call", "EndCall",
};

const char *SDL_GetScancodeName(SDL_Scancode scancode) {
  return (unsigned)scancode < SDL_arraysize(names) && names[scancode] ? names[scancode] : "";
}

SDL_Scancode SDL_GetScancodeFromName(const char *name) {
  for (size_t i = 0; name && i < SDL_arraysize(names); i++)
    if (names[i] && !strcasecmp(names[i], name)) return i;
  return SDL_SCANCODE_UNKNOWN;
}

SDL_Keycode SDL_GetKeyFromScancode(SDL_Scancode scancode) {
  if (scancode >= SDL_SCANCODE_A && scancode <= SDL_SCANCODE_SLASH) return characters[scancode - SDL_SCANCODE_A];
  if (scancode == SDL_SCANCODE_DELETE) return SDLK_DELETE;
  return *SDL_GetScancodeName(scancode) ? SDL_SCANCODE_TO_KEYCODE(scancode) : SDLK_UNKNOWN;
}

SDL_Scancode SDL_GetScancodeFromKey(SDL_Keycode key) {
  for (size_t i = 0; i < SDL_arraysize(names); i++)
    if (SDL_GetKeyFromScancode(i) == key) return i;
  return SDL_SCANCODE_UNKNOWN;
}

const char *SDL_GetKeyName(SDL_Keycode key) {
  static char character[5];
  SDL_Scancode scancode = SDL_GetScancodeFromKey(key);
  if (key & SDLK_SCANCODE_MASK) return SDL_GetScancodeName(key & ~SDLK_SCANCODE_MASK);
  if (scancode || (Uint32)key > 0x10ffff) return SDL_GetScancodeName(scancode);
  return encode_utf8(key, character), character;
}

SDL_Keycode SDL_GetKeyFromName(const char *name) {
  if (!name) return SDLK_UNKNOWN;
  Uint32 character;
  size_t size = strlen(name);
  if (size && decode_utf8((const Uint8 *)name, size, &character) == size) return character < 128 ? tolower(character) : character;
  return SDL_GetKeyFromScancode(SDL_GetScancodeFromName(name));
}
