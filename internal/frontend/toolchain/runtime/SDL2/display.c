// The one video driver, its one display, and that display's modes.
#include "core.h"

enum { DOTS_PER_INCH = 96 };

// A window keeps its size in full screen, so any of these will do. The largest comes first.
static const SDL_Point sizes[] = {{DISPLAY_WIDTH, DISPLAY_HEIGHT}, {1024, 768}, {800, 600}, {640, 480}, {640, 400}, {320, 240}, {320, 200}};

static SDL_DisplayMode mode_of(SDL_Point size) { return (SDL_DisplayMode){SDL_PIXELFORMAT_RGB888, size.x, size.y, REFRESH_RATE}; }

int SDL_VideoInit(const char *driver) { return SDL_InitSubSystem(SDL_INIT_VIDEO); }
void SDL_VideoQuit(void) { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
int SDL_GetNumVideoDrivers(void) { return 1; }
const char *SDL_GetVideoDriver(int index) { return index == 0 ? SDL_GetCurrentVideoDriver() : NULL; }
const char *SDL_GetCurrentVideoDriver(void) { return "emterp"; }
int SDL_GetNumVideoDisplays(void) { return 1; }
int SDL_GetWindowDisplayIndex(SDL_Window *window) { return check_window(window) ? 0 : -1; }
int SDL_GetPointDisplayIndex(const SDL_Point *point) { return 0; }
int SDL_GetRectDisplayIndex(const SDL_Rect *rect) { return 0; }
SDL_DisplayOrientation SDL_GetDisplayOrientation(int display) { return display == 0 ? SDL_ORIENTATION_LANDSCAPE : SDL_ORIENTATION_UNKNOWN; }

const char *SDL_GetDisplayName(int display) {
  REQUIRE(display == 0, NULL);
  return "0";
}

int SDL_GetDisplayBounds(int display, SDL_Rect *rect) {
  REQUIRE(display == 0 && rect, -1);
  *rect = (SDL_Rect){0, 0, DISPLAY_WIDTH, DISPLAY_HEIGHT};
  return 0;
}

int SDL_GetDisplayUsableBounds(int display, SDL_Rect *rect) { return SDL_GetDisplayBounds(display, rect); }

int SDL_GetDisplayDPI(int display, float *diagonal, float *horizontal, float *vertical) {
  REQUIRE(display == 0, -1);
  PUT(diagonal, DOTS_PER_INCH);
  PUT(horizontal, DOTS_PER_INCH);
  PUT(vertical, DOTS_PER_INCH);
  return 0;
}

int SDL_GetNumDisplayModes(int display) {
  REQUIRE(display == 0, -1);
  return SDL_arraysize(sizes);
}

int SDL_GetDisplayMode(int display, int index, SDL_DisplayMode *mode) {
  REQUIRE(display == 0 && (unsigned)index < SDL_arraysize(sizes), -1);
  PUT(mode, mode_of(sizes[index]));
  return 0;
}

int SDL_GetCurrentDisplayMode(int display, SDL_DisplayMode *mode) { return SDL_GetDisplayMode(display, 0, mode); }
int SDL_GetDesktopDisplayMode(int display, SDL_DisplayMode *mode) { return SDL_GetDisplayMode(display, 0, mode); }

SDL_DisplayMode *SDL_GetClosestDisplayMode(int display, const SDL_DisplayMode *wanted, SDL_DisplayMode *closest) {
  REQUIRE(display == 0 && wanted && closest, NULL);
  for (int i = SDL_arraysize(sizes) - 1; i >= 0; i--) {
    if (sizes[i].x < wanted->w || sizes[i].y < wanted->h) continue;
    *closest = mode_of(sizes[i]);
    return closest;
  }
  return null_after(SDL_SetError("Couldn't find display mode match"));
}

int SDL_SetWindowDisplayMode(SDL_Window *window, const SDL_DisplayMode *mode) {
  if (!check_window(window)) return -1;
  window->mode = mode ? *mode : (SDL_DisplayMode){0};
  return 0;
}

int SDL_GetWindowDisplayMode(SDL_Window *window, SDL_DisplayMode *mode) {
  if (!check_window(window)) return -1;
  REQUIRE(mode, -1);
  *mode = mode_of((SDL_Point){window->mode.w ? window->mode.w : window->w, window->mode.h ? window->mode.h : window->h});
  return 0;
}

static int unsupported(SDL_Window *window) { return check_window(window) ? SDL_Unsupported() : -1; }

int SDL_SetWindowBrightness(SDL_Window *window, float brightness) { return unsupported(window); }
float SDL_GetWindowBrightness(SDL_Window *window) { return 1; }
int SDL_SetWindowGammaRamp(SDL_Window *window, const Uint16 *red, const Uint16 *green, const Uint16 *blue) { return unsupported(window); }
int SDL_SetWindowOpacity(SDL_Window *window, float opacity) { return unsupported(window); }
int SDL_SetWindowHitTest(SDL_Window *window, SDL_HitTest test, void *arg) { return unsupported(window); }
int SDL_SetWindowInputFocus(SDL_Window *window) { return unsupported(window); }
int SDL_SetWindowModalFor(SDL_Window *window, SDL_Window *parent) { return unsupported(window); }
int SDL_FlashWindow(SDL_Window *window, SDL_FlashOperation operation) { return unsupported(window); }
SDL_Window *SDL_CreateWindowFrom(const void *native) { return null_after(SDL_Unsupported()); }

int SDL_GetWindowGammaRamp(SDL_Window *window, Uint16 *red, Uint16 *green, Uint16 *blue) {
  if (!check_window(window)) return -1;
  for (int i = 0; i < 256; i++) {
    if (red) red[i] = i * 257;
    if (green) green[i] = i * 257;
    if (blue) blue[i] = i * 257;
  }
  return 0;
}

int SDL_GetWindowOpacity(SDL_Window *window, float *opacity) {
  if (!check_window(window)) return -1;
  PUT(opacity, 1);
  return 0;
}

int SDL_GetWindowBordersSize(SDL_Window *window, int *top, int *left, int *bottom, int *right) {
  PUT(top, 0);
  PUT(left, 0);
  PUT(bottom, 0);
  PUT(right, 0);
  return unsupported(window);
}
