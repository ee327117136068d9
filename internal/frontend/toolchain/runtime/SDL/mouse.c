// The mouse. Its wheel is buttons 4 and 5.
#include "internal.h"

enum { MAX_WHEEL_CLICKS = 16 };

static struct point { int x, y; } mouse, moved;
static Uint8 buttons;

static void move(int x, int y, int dx, int dy) {
  mouse = (struct point){x, y};
  if (!dx && !dy) return;
  moved.x = (Sint16)(moved.x + dx);
  moved.y = (Sint16)(moved.y + dy);
  post_event((SDL_Event){.motion = {SDL_MOUSEMOTION, 0, buttons, x, y, dx, dy}});
}

void take_motion(const struct notice *n) { move(n->x, n->y, n->dx, n->dy); }

void SDL_WarpMouse(Uint16 x, Uint16 y) {
  SDL_Surface *screen = SDL_GetVideoSurface();
  if (!screen) return;
  x = SDL_min(x, screen->w - 1);
  y = SDL_min(y, screen->h - 1);
  sdl2_warp_mouse(x, y);
  move(x, y, x - mouse.x, y - mouse.y);
}

static void change_button(int button, bool down) {
  buttons = down ? buttons | SDL_BUTTON(button) : buttons & ~SDL_BUTTON(button);
  post_event((SDL_Event){.button = {down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP, 0, button, down, mouse.x, mouse.y}});
}

void take_button(int sdl2_button, bool down) { change_button(sdl2_button > SDL_BUTTON_RIGHT ? sdl2_button + 2 : sdl2_button, down); }

void take_wheel(int turn) {
  int button = turn > 0 ? SDL_BUTTON_WHEELUP : SDL_BUTTON_WHEELDOWN;
  for (int i = 0; i < MAX_WHEEL_CLICKS && i < llabs(turn); i++) {
    change_button(button, true);
    change_button(button, false);
  }
}

static Uint8 report(struct point point, int *x, int *y) {
  if (x) *x = point.x;
  if (y) *y = point.y;
  return buttons;
}

Uint8 SDL_GetMouseState(int *x, int *y) { return report(mouse, x, y); }

Uint8 SDL_GetRelativeMouseState(int *x, int *y) {
  struct point distance = moved;
  moved = (struct point){0};
  return report(distance, x, y);
}
