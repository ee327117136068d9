// The keyboard: its state, the characters of keys, and repeats.
#include "internal.h"

static Uint8 held[SDLK_LAST];
static SDLMod modifiers;
static bool translates;
// A key that is down has given its character, so the text that SDL 2 may yet send for it is not new.
static bool text_is_told;

static struct {
  int delay, interval;
  bool active;
  Uint32 due;
  SDL_Event event;
} repeat;

// The two rows pair the keys of the US layout with what they give when shifted.
static const char unshifted[] = "`1234567890-=[]\\;',./", shifted[] = "~!@#$%^&*()_+{}|:\"<>?";

static SDLMod modifier_of(SDLKey key) {
  switch (key) {
  case SDLK_LSHIFT: return KMOD_LSHIFT;
  case SDLK_RSHIFT: return KMOD_RSHIFT;
  case SDLK_LCTRL: return KMOD_LCTRL;
  case SDLK_RCTRL: return KMOD_RCTRL;
  case SDLK_LALT: return KMOD_LALT;
  case SDLK_RALT: return KMOD_RALT;
  case SDLK_NUMLOCK: return KMOD_NUM;
  case SDLK_CAPSLOCK: return KMOD_CAPS;
  default: return KMOD_NONE;
  }
}

// character_of is for a key that came without text, as from a script.
static Uint16 character_of(SDLKey key) {
  bool shift = modifiers & KMOD_SHIFT, caps = modifiers & KMOD_CAPS;
  if (key >= SDLK_KP0 && key <= SDLK_KP_EQUALS) return "0123456789./*-+\r="[key - SDLK_KP0];
  if (key > SDLK_WORLD_95 || key == SDLK_PAUSE || key == SDLK_UNKNOWN) return 0;
  if (key >= SDLK_a && key <= SDLK_z) {
    if (modifiers & KMOD_CTRL) return key - SDLK_a + 1;
    return shift != caps ? toupper(key) : key;
  }
  const char *found = strchr(unshifted, key);
  return shift && found ? shifted[found - unshifted] : key;
}

static void change_key(SDL_keysym keysym, bool down) {
  SDLMod modifier = modifier_of(keysym.sym);
  bool locks = modifier & (KMOD_NUM | KMOD_CAPS);
  if (locks) { // such a key is down for as long as its lock is on
    if (!down) return;
    down = !(modifiers & modifier);
  }
  if (keysym.sym != SDLK_UNKNOWN && held[keysym.sym] == down) return;
  if (keysym.sym != SDLK_UNKNOWN) held[keysym.sym] = down;

  SDLMod before = modifiers;
  modifiers = down ? modifiers | modifier : modifiers & ~modifier;
  keysym.mod = down && !locks ? before : modifiers;
  if (!down || !translates) keysym.unicode = 0;
  SDL_Event event = {.key = {down ? SDL_KEYDOWN : SDL_KEYUP, 0, down, keysym}};
  if (down && !modifier && repeat.delay) {
    repeat.active = true;
    repeat.due = SDL_GetTicks() + repeat.delay;
    repeat.event = event;
  }
  if (!down && keysym.sym == repeat.event.key.keysym.sym) repeat.active = false;
  post_event(event);
}

void take_key(const struct notice *n) {
  SDLKey key = key_at(n->code, n->value);
  Uint16 character = n->character ? n->character : character_of(key);
  text_is_told = n->on && !n->character && character >= ' ';
  change_key((SDL_keysym){.scancode = n->code, .sym = key, .unicode = character}, n->on);
}

// The host's repeats are dropped, since a program chooses its own.
void take_repeat(const struct notice *n) { text_is_told = !n->character; }

// Text without a key becomes a press of the key that would type it.
void take_text(Uint32 character) {
  bool told = text_is_told;
  text_is_told = false;
  if (told || !character || character > UINT16_MAX) return;
  SDLKey key = key_at(0, character < 128 ? tolower(character) : character);
  const char *found = character < 128 ? strchr(shifted, character) : NULL;
  if (found) key = unshifted[found - shifted];
  change_key((SDL_keysym){.sym = key, .unicode = character}, true);
  change_key((SDL_keysym){.sym = key}, false);
}

int repeat_key(void) {
  if (!repeat.active) return -1;
  Uint32 now = SDL_GetTicks();
  if ((Sint32)(repeat.due - now) <= 0) {
    repeat.due = now + SDL_max(repeat.interval, 1);
    post_event(repeat.event);
  }
  return repeat.due - now;
}

int SDL_EnableKeyRepeat(int delay, int interval) {
  if (delay < 0 || interval < 0) return SDL_SetError("A key's repeat cannot be negative");
  repeat.delay = delay;
  repeat.interval = interval;
  repeat.active = false;
  return 0;
}

void SDL_GetKeyRepeat(int *delay, int *interval) {
  *delay = repeat.delay;
  *interval = repeat.interval;
}

int SDL_EnableUNICODE(int enable) {
  bool was = translates;
  if (enable >= 0) translates = enable;
  return was;
}

Uint8 *SDL_GetKeyState(int *count) {
  if (count) *count = SDLK_LAST;
  return held;
}

SDLMod SDL_GetModState(void) { return modifiers; }
void SDL_SetModState(SDLMod state) { modifiers = state; }
