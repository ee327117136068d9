/* The state of the keyboard, and the names of keys. */
#ifndef SDL_keyboard_h_
#define SDL_keyboard_h_
#include "SDL_keycode.h"
#include "SDL_video.h"
__EMTERP_BEGIN

typedef struct SDL_Keysym {
  SDL_Scancode scancode;
  SDL_Keycode sym;
  Uint16 mod;
  Uint32 unused;
} SDL_Keysym;

const Uint8 *SDL_GetKeyboardState(int *count);
SDL_Keymod SDL_GetModState(void);
SDL_Window *SDL_GetKeyboardFocus(void);
SDL_Keycode SDL_GetKeyFromScancode(SDL_Scancode scancode);
SDL_Scancode SDL_GetScancodeFromKey(SDL_Keycode key);
const char *SDL_GetScancodeName(SDL_Scancode scancode);
SDL_Scancode SDL_GetScancodeFromName(const char *name);
const char *SDL_GetKeyName(SDL_Keycode key);
SDL_Keycode SDL_GetKeyFromName(const char *name);
void SDL_StartTextInput(void);
void SDL_StopTextInput(void);
SDL_bool SDL_IsTextInputActive(void);
void SDL_SetModState(SDL_Keymod state);
void SDL_ResetKeyboard(void);

/* There is no input method, and no keyboard on the screen. */
void SDL_SetTextInputRect(const SDL_Rect *rect);
void SDL_ClearComposition(void);
SDL_bool SDL_IsTextInputShown(void);
SDL_bool SDL_HasScreenKeyboardSupport(void);
SDL_bool SDL_IsScreenKeyboardShown(SDL_Window *window);

__EMTERP_END
#endif
