// Requests to a window manager. There is none, so they are only remembered.
#include "core.h"

static bool screen_saver;

static void set_flag(SDL_Window *window, Uint32 flag, bool on) {
  if (check_window(window)) window->flags = with_flag(window->flags, flag, on);
}

static SDL_bool has_flag(SDL_Window *window, Uint32 flag) { return (SDL_GetWindowFlags(window) & flag) != 0; }

int SDL_SetWindowFullscreen(SDL_Window *window, Uint32 flags) {
  if (!check_window(window)) return -1;
  window->flags = (window->flags & ~SDL_WINDOW_FULLSCREEN_DESKTOP) | (flags & SDL_WINDOW_FULLSCREEN_DESKTOP);
  return 0;
}

// A program may stop drawing until its window is restored, which nobody could do. So these three leave even the flags alone.
void SDL_MinimizeWindow(SDL_Window *window) { check_window(window); }
void SDL_MaximizeWindow(SDL_Window *window) { check_window(window); }
void SDL_RestoreWindow(SDL_Window *window) { check_window(window); }

void SDL_RaiseWindow(SDL_Window *window) { check_window(window); }
void SDL_SetWindowIcon(SDL_Window *window, SDL_Surface *icon) { check_window(window); }
void SDL_SetWindowResizable(SDL_Window *window, SDL_bool resizable) { set_flag(window, SDL_WINDOW_RESIZABLE, resizable); }
void SDL_SetWindowBordered(SDL_Window *window, SDL_bool bordered) { set_flag(window, SDL_WINDOW_BORDERLESS, !bordered); }
void SDL_SetWindowAlwaysOnTop(SDL_Window *window, SDL_bool on_top) { set_flag(window, SDL_WINDOW_ALWAYS_ON_TOP, on_top); }
void SDL_SetWindowGrab(SDL_Window *window, SDL_bool grabbed) { SDL_SetWindowMouseGrab(window, grabbed); }
void SDL_SetWindowMouseGrab(SDL_Window *window, SDL_bool grabbed) { set_flag(window, SDL_WINDOW_MOUSE_GRABBED, grabbed); }
void SDL_SetWindowKeyboardGrab(SDL_Window *window, SDL_bool grabbed) { set_flag(window, SDL_WINDOW_KEYBOARD_GRABBED, grabbed); }
SDL_bool SDL_GetWindowGrab(SDL_Window *window) { return has_flag(window, SDL_WINDOW_MOUSE_GRABBED | SDL_WINDOW_KEYBOARD_GRABBED); }
SDL_bool SDL_GetWindowMouseGrab(SDL_Window *window) { return has_flag(window, SDL_WINDOW_MOUSE_GRABBED); }
SDL_bool SDL_GetWindowKeyboardGrab(SDL_Window *window) { return has_flag(window, SDL_WINDOW_KEYBOARD_GRABBED); }
SDL_Window *SDL_GetGrabbedWindow(void) { return the_window && SDL_GetWindowGrab(the_window) ? the_window : NULL; }
void SDL_EnableScreenSaver(void) { screen_saver = true; }
void SDL_DisableScreenSaver(void) { screen_saver = false; }
SDL_bool SDL_IsScreenSaverEnabled(void) { return screen_saver; }

int SDL_SetWindowMouseRect(SDL_Window *window, const SDL_Rect *rect) {
  if (!check_window(window)) return -1;
  window->mouse_rect = rect ? *rect : (SDL_Rect){0};
  return 0;
}

const SDL_Rect *SDL_GetWindowMouseRect(SDL_Window *window) {
  return check_window(window) && !SDL_RectEmpty(&window->mouse_rect) ? &window->mouse_rect : NULL;
}

static void put_point(SDL_Point point, int *x, int *y) {
  PUT(x, point.x);
  PUT(y, point.y);
}

void SDL_GetWindowPosition(SDL_Window *window, int *x, int *y) {
  if (check_window(window)) put_point(window->flags & SDL_WINDOW_FULLSCREEN ? (SDL_Point){0} : window->position, x, y);
}

void SDL_GetWindowMinimumSize(SDL_Window *window, int *w, int *h) {
  if (check_window(window)) put_point(window->min_size, w, h);
}

void SDL_GetWindowMaximumSize(SDL_Window *window, int *w, int *h) {
  if (check_window(window)) put_point(window->max_size, w, h);
}

void SDL_SetWindowMinimumSize(SDL_Window *window, int w, int h) {
  if (!check_window(window)) return;
  REQUIRE(w > 0 && h > 0 && (!window->max_size.x || (w <= window->max_size.x && h <= window->max_size.y)), (void)0);
  window->min_size = (SDL_Point){w, h};
  SDL_SetWindowSize(window, window->w, window->h);
}

void SDL_SetWindowMaximumSize(SDL_Window *window, int w, int h) {
  if (!check_window(window)) return;
  REQUIRE(w > 0 && h > 0 && w >= window->min_size.x && h >= window->min_size.y, (void)0);
  window->max_size = (SDL_Point){w, h};
  SDL_SetWindowSize(window, window->w, window->h);
}
