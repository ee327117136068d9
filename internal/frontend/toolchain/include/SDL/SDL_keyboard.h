/* The state of the keyboard, and the names of keys. */
#ifndef SDL_keyboard_h_
#define SDL_keyboard_h_
#include "SDL_error.h"
#include "SDL_keysym.h"
__EMTERP_BEGIN

#define SDL_ALL_HOTKEYS 0xffffffff
#define SDL_DEFAULT_REPEAT_DELAY 500
#define SDL_DEFAULT_REPEAT_INTERVAL 30

typedef struct SDL_keysym {
  Uint8 scancode;
  SDLKey sym;
  SDLMod mod;
  Uint16 unicode;
} SDL_keysym;

Uint8 *SDL_GetKeyState(int *count);
SDLMod SDL_GetModState(void) __SDL1(GetModState);
void SDL_SetModState(SDLMod modifiers) __SDL1(SetModState);
char *SDL_GetKeyName(SDLKey key) __SDL1(GetKeyName);
int SDL_EnableUNICODE(int enable);
int SDL_EnableKeyRepeat(int delay, int interval);
void SDL_GetKeyRepeat(int *delay, int *interval);

__EMTERP_END
#endif
