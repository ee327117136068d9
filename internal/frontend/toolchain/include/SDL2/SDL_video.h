/* The one window, and the display that it is on. */
#ifndef SDL_video_h_
#define SDL_video_h_
#include "SDL_surface.h"
__EMTERP_BEGIN

typedef struct SDL_Window SDL_Window;

typedef struct SDL_DisplayMode {
  Uint32 format;
  int w, h, refresh_rate;
  void *driverdata;
} SDL_DisplayMode;

typedef enum {
  SDL_WINDOW_FULLSCREEN = 0x1, SDL_WINDOW_OPENGL = 0x2, SDL_WINDOW_SHOWN = 0x4, SDL_WINDOW_HIDDEN = 0x8,
  SDL_WINDOW_BORDERLESS = 0x10, SDL_WINDOW_RESIZABLE = 0x20, SDL_WINDOW_MINIMIZED = 0x40, SDL_WINDOW_MAXIMIZED = 0x80,
  SDL_WINDOW_INPUT_GRABBED = 0x100, SDL_WINDOW_INPUT_FOCUS = 0x200, SDL_WINDOW_MOUSE_FOCUS = 0x400,
  SDL_WINDOW_FULLSCREEN_DESKTOP = 0x1001, SDL_WINDOW_ALLOW_HIGHDPI = 0x2000, SDL_WINDOW_ALWAYS_ON_TOP = 0x8000
} SDL_WindowFlags;

typedef enum {
  SDL_WINDOWEVENT_NONE, SDL_WINDOWEVENT_SHOWN, SDL_WINDOWEVENT_HIDDEN, SDL_WINDOWEVENT_EXPOSED, SDL_WINDOWEVENT_MOVED,
  SDL_WINDOWEVENT_RESIZED, SDL_WINDOWEVENT_SIZE_CHANGED, SDL_WINDOWEVENT_MINIMIZED, SDL_WINDOWEVENT_MAXIMIZED,
  SDL_WINDOWEVENT_RESTORED, SDL_WINDOWEVENT_ENTER, SDL_WINDOWEVENT_LEAVE, SDL_WINDOWEVENT_FOCUS_GAINED,
  SDL_WINDOWEVENT_FOCUS_LOST, SDL_WINDOWEVENT_CLOSE
} SDL_WindowEventID;

#define SDL_WINDOWPOS_UNDEFINED_DISPLAY(display) (0x1fff0000 | (display))
#define SDL_WINDOWPOS_CENTERED_DISPLAY(display) (0x2fff0000 | (display))
#define SDL_WINDOWPOS_UNDEFINED SDL_WINDOWPOS_UNDEFINED_DISPLAY(0)
#define SDL_WINDOWPOS_CENTERED SDL_WINDOWPOS_CENTERED_DISPLAY(0)

SDL_Window *SDL_CreateWindow(const char *title, int x, int y, int w, int h, Uint32 flags);
void SDL_DestroyWindow(SDL_Window *window);
Uint32 SDL_GetWindowID(SDL_Window *window);
SDL_Window *SDL_GetWindowFromID(Uint32 id);
Uint32 SDL_GetWindowFlags(SDL_Window *window);
Uint32 SDL_GetWindowPixelFormat(SDL_Window *window);
void SDL_SetWindowTitle(SDL_Window *window, const char *title);
const char *SDL_GetWindowTitle(SDL_Window *window);
void SDL_SetWindowSize(SDL_Window *window, int w, int h);
void SDL_GetWindowSize(SDL_Window *window, int *w, int *h);
void SDL_GetWindowPosition(SDL_Window *window, int *x, int *y);
int SDL_SetWindowFullscreen(SDL_Window *window, Uint32 flags);
SDL_Surface *SDL_GetWindowSurface(SDL_Window *window);
int SDL_UpdateWindowSurface(SDL_Window *window);
int SDL_UpdateWindowSurfaceRects(SDL_Window *window, const SDL_Rect *rects, int count);

const char *SDL_GetCurrentVideoDriver(void);
int SDL_GetNumVideoDisplays(void);
int SDL_GetWindowDisplayIndex(SDL_Window *window);
int SDL_GetDisplayBounds(int display, SDL_Rect *rect);
int SDL_GetCurrentDisplayMode(int display, SDL_DisplayMode *mode);
#define SDL_GetDesktopDisplayMode SDL_GetCurrentDisplayMode

/* These are requests to a window manager, and there is none to act on them. */
void SDL_ShowWindow(SDL_Window *window);
void SDL_HideWindow(SDL_Window *window);
void SDL_RaiseWindow(SDL_Window *window);
void SDL_SetWindowIcon(SDL_Window *window, SDL_Surface *icon);
void SDL_SetWindowPosition(SDL_Window *window, int x, int y);
void SDL_SetWindowMinimumSize(SDL_Window *window, int w, int h);
void SDL_SetWindowMaximumSize(SDL_Window *window, int w, int h);
void SDL_SetWindowResizable(SDL_Window *window, SDL_bool resizable);
void SDL_SetWindowBordered(SDL_Window *window, SDL_bool bordered);
void SDL_SetWindowGrab(SDL_Window *window, SDL_bool grabbed);
void SDL_EnableScreenSaver(void);
void SDL_DisableScreenSaver(void);

__EMTERP_END
#endif
