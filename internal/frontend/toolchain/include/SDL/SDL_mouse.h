/* The state of the mouse, and its cursor. */
#ifndef SDL_mouse_h_
#define SDL_mouse_h_
#include "SDL_video.h"
__EMTERP_BEGIN

#define SDL_BUTTON_LEFT 1
#define SDL_BUTTON_MIDDLE 2
#define SDL_BUTTON_RIGHT 3
#define SDL_BUTTON_WHEELUP 4
#define SDL_BUTTON_WHEELDOWN 5
#define SDL_BUTTON_X1 6
#define SDL_BUTTON_X2 7
#define SDL_BUTTON(button) (1 << ((button) - 1))
#define SDL_BUTTON_LMASK SDL_BUTTON(SDL_BUTTON_LEFT)
#define SDL_BUTTON_MMASK SDL_BUTTON(SDL_BUTTON_MIDDLE)
#define SDL_BUTTON_RMASK SDL_BUTTON(SDL_BUTTON_RIGHT)
#define SDL_BUTTON_X1MASK SDL_BUTTON(SDL_BUTTON_X1)
#define SDL_BUTTON_X2MASK SDL_BUTTON(SDL_BUTTON_X2)

typedef struct SDL_Cursor SDL_Cursor;

Uint8 SDL_GetMouseState(int *x, int *y) __SDL1(GetMouseState);
Uint8 SDL_GetRelativeMouseState(int *x, int *y) __SDL1(GetRelativeMouseState);
void SDL_WarpMouse(Uint16 x, Uint16 y);
int SDL_ShowCursor(int state) __SDL1(ShowCursor);
SDL_Cursor *SDL_CreateCursor(Uint8 *data, Uint8 *mask, int w, int h, int hot_x, int hot_y);
SDL_Cursor *SDL_GetCursor(void);
void SDL_SetCursor(SDL_Cursor *cursor);
void SDL_FreeCursor(SDL_Cursor *cursor);

__EMTERP_END
#endif
