/* The one window, and the display that it is on. */
#ifndef SDL_video_h_
#define SDL_video_h_
#include "SDL_error.h"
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
  SDL_WINDOW_MOUSE_GRABBED = 0x100, SDL_WINDOW_INPUT_GRABBED = 0x100, SDL_WINDOW_INPUT_FOCUS = 0x200,
  SDL_WINDOW_MOUSE_FOCUS = 0x400, SDL_WINDOW_FOREIGN = 0x800, SDL_WINDOW_FULLSCREEN_DESKTOP = 0x1001,
  SDL_WINDOW_ALLOW_HIGHDPI = 0x2000, SDL_WINDOW_MOUSE_CAPTURE = 0x4000, SDL_WINDOW_ALWAYS_ON_TOP = 0x8000,
  SDL_WINDOW_SKIP_TASKBAR = 0x10000, SDL_WINDOW_UTILITY = 0x20000, SDL_WINDOW_TOOLTIP = 0x40000,
  SDL_WINDOW_POPUP_MENU = 0x80000, SDL_WINDOW_KEYBOARD_GRABBED = 0x100000, SDL_WINDOW_VULKAN = 0x10000000,
  SDL_WINDOW_METAL = 0x20000000
} SDL_WindowFlags;

typedef enum {
  SDL_WINDOWEVENT_NONE, SDL_WINDOWEVENT_SHOWN, SDL_WINDOWEVENT_HIDDEN, SDL_WINDOWEVENT_EXPOSED, SDL_WINDOWEVENT_MOVED,
  SDL_WINDOWEVENT_RESIZED, SDL_WINDOWEVENT_SIZE_CHANGED, SDL_WINDOWEVENT_MINIMIZED, SDL_WINDOWEVENT_MAXIMIZED,
  SDL_WINDOWEVENT_RESTORED, SDL_WINDOWEVENT_ENTER, SDL_WINDOWEVENT_LEAVE, SDL_WINDOWEVENT_FOCUS_GAINED,
  SDL_WINDOWEVENT_FOCUS_LOST, SDL_WINDOWEVENT_CLOSE, SDL_WINDOWEVENT_TAKE_FOCUS, SDL_WINDOWEVENT_HIT_TEST,
  SDL_WINDOWEVENT_ICCPROF_CHANGED, SDL_WINDOWEVENT_DISPLAY_CHANGED
} SDL_WindowEventID;

typedef enum {
  SDL_DISPLAYEVENT_NONE, SDL_DISPLAYEVENT_ORIENTATION, SDL_DISPLAYEVENT_CONNECTED, SDL_DISPLAYEVENT_DISCONNECTED
} SDL_DisplayEventID;

typedef enum {
  SDL_ORIENTATION_UNKNOWN, SDL_ORIENTATION_LANDSCAPE, SDL_ORIENTATION_LANDSCAPE_FLIPPED, SDL_ORIENTATION_PORTRAIT,
  SDL_ORIENTATION_PORTRAIT_FLIPPED
} SDL_DisplayOrientation;

typedef enum { SDL_FLASH_CANCEL, SDL_FLASH_BRIEFLY, SDL_FLASH_UNTIL_FOCUSED } SDL_FlashOperation;

typedef enum {
  SDL_HITTEST_NORMAL, SDL_HITTEST_DRAGGABLE, SDL_HITTEST_RESIZE_TOPLEFT, SDL_HITTEST_RESIZE_TOP,
  SDL_HITTEST_RESIZE_TOPRIGHT, SDL_HITTEST_RESIZE_RIGHT, SDL_HITTEST_RESIZE_BOTTOMRIGHT, SDL_HITTEST_RESIZE_BOTTOM,
  SDL_HITTEST_RESIZE_BOTTOMLEFT, SDL_HITTEST_RESIZE_LEFT
} SDL_HitTestResult;
typedef SDL_HitTestResult (*SDL_HitTest)(SDL_Window *window, const SDL_Point *point, void *arg);

#define SDL_WINDOWPOS_UNDEFINED_MASK 0x1fff0000u
#define SDL_WINDOWPOS_UNDEFINED_DISPLAY(display) (SDL_WINDOWPOS_UNDEFINED_MASK | (display))
#define SDL_WINDOWPOS_UNDEFINED SDL_WINDOWPOS_UNDEFINED_DISPLAY(0)
#define SDL_WINDOWPOS_ISUNDEFINED(position) (((position) & 0xffff0000) == SDL_WINDOWPOS_UNDEFINED_MASK)
#define SDL_WINDOWPOS_CENTERED_MASK 0x2fff0000u
#define SDL_WINDOWPOS_CENTERED_DISPLAY(display) (SDL_WINDOWPOS_CENTERED_MASK | (display))
#define SDL_WINDOWPOS_CENTERED SDL_WINDOWPOS_CENTERED_DISPLAY(0)
#define SDL_WINDOWPOS_ISCENTERED(position) (((position) & 0xffff0000) == SDL_WINDOWPOS_CENTERED_MASK)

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
void SDL_GetWindowSizeInPixels(SDL_Window *window, int *w, int *h);
void SDL_SetWindowMinimumSize(SDL_Window *window, int w, int h);
void SDL_GetWindowMinimumSize(SDL_Window *window, int *w, int *h);
void SDL_SetWindowMaximumSize(SDL_Window *window, int w, int h);
void SDL_GetWindowMaximumSize(SDL_Window *window, int *w, int *h);
void *SDL_SetWindowData(SDL_Window *window, const char *name, void *data);
void *SDL_GetWindowData(SDL_Window *window, const char *name);
SDL_Surface *SDL_GetWindowSurface(SDL_Window *window);
int SDL_UpdateWindowSurface(SDL_Window *window);
int SDL_UpdateWindowSurfaceRects(SDL_Window *window, const SDL_Rect *rects, int count);

int SDL_VideoInit(const char *driver);
void SDL_VideoQuit(void);
int SDL_GetNumVideoDrivers(void);
const char *SDL_GetVideoDriver(int index);
const char *SDL_GetCurrentVideoDriver(void);
int SDL_GetNumVideoDisplays(void);
int SDL_GetWindowDisplayIndex(SDL_Window *window);
int SDL_GetPointDisplayIndex(const SDL_Point *point);
int SDL_GetRectDisplayIndex(const SDL_Rect *rect);
const char *SDL_GetDisplayName(int display);
int SDL_GetDisplayBounds(int display, SDL_Rect *rect);
int SDL_GetDisplayUsableBounds(int display, SDL_Rect *rect);
int SDL_GetDisplayDPI(int display, float *diagonal, float *horizontal, float *vertical);
SDL_DisplayOrientation SDL_GetDisplayOrientation(int display);
int SDL_GetNumDisplayModes(int display);
int SDL_GetDisplayMode(int display, int index, SDL_DisplayMode *mode);
int SDL_GetCurrentDisplayMode(int display, SDL_DisplayMode *mode);
int SDL_GetDesktopDisplayMode(int display, SDL_DisplayMode *mode);
SDL_DisplayMode *SDL_GetClosestDisplayMode(int display, const SDL_DisplayMode *wanted, SDL_DisplayMode *closest);
int SDL_SetWindowDisplayMode(SDL_Window *window, const SDL_DisplayMode *mode);
int SDL_GetWindowDisplayMode(SDL_Window *window, SDL_DisplayMode *mode);

/* These are requests to a window manager. They are remembered, and change nothing on the screen. */
int SDL_SetWindowFullscreen(SDL_Window *window, Uint32 flags);
void SDL_ShowWindow(SDL_Window *window);
void SDL_HideWindow(SDL_Window *window);
void SDL_RaiseWindow(SDL_Window *window);
void SDL_MaximizeWindow(SDL_Window *window);
void SDL_MinimizeWindow(SDL_Window *window);
void SDL_RestoreWindow(SDL_Window *window);
void SDL_SetWindowIcon(SDL_Window *window, SDL_Surface *icon);
void SDL_SetWindowPosition(SDL_Window *window, int x, int y);
void SDL_GetWindowPosition(SDL_Window *window, int *x, int *y);
void SDL_SetWindowResizable(SDL_Window *window, SDL_bool resizable);
void SDL_SetWindowBordered(SDL_Window *window, SDL_bool bordered);
void SDL_SetWindowAlwaysOnTop(SDL_Window *window, SDL_bool on_top);
void SDL_SetWindowGrab(SDL_Window *window, SDL_bool grabbed);
void SDL_SetWindowMouseGrab(SDL_Window *window, SDL_bool grabbed);
void SDL_SetWindowKeyboardGrab(SDL_Window *window, SDL_bool grabbed);
SDL_bool SDL_GetWindowGrab(SDL_Window *window);
SDL_bool SDL_GetWindowMouseGrab(SDL_Window *window);
SDL_bool SDL_GetWindowKeyboardGrab(SDL_Window *window);
SDL_Window *SDL_GetGrabbedWindow(void);
int SDL_SetWindowMouseRect(SDL_Window *window, const SDL_Rect *rect);
const SDL_Rect *SDL_GetWindowMouseRect(SDL_Window *window);
void SDL_EnableScreenSaver(void);
void SDL_DisableScreenSaver(void);
SDL_bool SDL_IsScreenSaverEnabled(void);

/* The display can do none of this. Setting fails, and getting gives the neutral value. */
int SDL_SetWindowBrightness(SDL_Window *window, float brightness);
float SDL_GetWindowBrightness(SDL_Window *window);
int SDL_SetWindowGammaRamp(SDL_Window *window, const Uint16 *red, const Uint16 *green, const Uint16 *blue);
int SDL_GetWindowGammaRamp(SDL_Window *window, Uint16 *red, Uint16 *green, Uint16 *blue);
int SDL_SetWindowOpacity(SDL_Window *window, float opacity);
int SDL_GetWindowOpacity(SDL_Window *window, float *opacity);
int SDL_GetWindowBordersSize(SDL_Window *window, int *top, int *left, int *bottom, int *right);
int SDL_SetWindowHitTest(SDL_Window *window, SDL_HitTest test, void *arg);
int SDL_SetWindowInputFocus(SDL_Window *window);
int SDL_SetWindowModalFor(SDL_Window *window, SDL_Window *parent);
int SDL_FlashWindow(SDL_Window *window, SDL_FlashOperation operation);
SDL_Window *SDL_CreateWindowFrom(const void *native);

/* A context is of OpenGL ES 2, and can be made only in a browser, by a program that calls its functions. */
typedef void *SDL_GLContext;

typedef enum {
  SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE, SDL_GL_ALPHA_SIZE, SDL_GL_BUFFER_SIZE, SDL_GL_DOUBLEBUFFER,
  SDL_GL_DEPTH_SIZE, SDL_GL_STENCIL_SIZE, SDL_GL_ACCUM_RED_SIZE, SDL_GL_ACCUM_GREEN_SIZE, SDL_GL_ACCUM_BLUE_SIZE,
  SDL_GL_ACCUM_ALPHA_SIZE, SDL_GL_STEREO, SDL_GL_MULTISAMPLEBUFFERS, SDL_GL_MULTISAMPLESAMPLES, SDL_GL_ACCELERATED_VISUAL,
  SDL_GL_RETAINED_BACKING, SDL_GL_CONTEXT_MAJOR_VERSION, SDL_GL_CONTEXT_MINOR_VERSION, SDL_GL_CONTEXT_EGL,
  SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_SHARE_WITH_CURRENT_CONTEXT, SDL_GL_FRAMEBUFFER_SRGB_CAPABLE,
  SDL_GL_CONTEXT_RELEASE_BEHAVIOR, SDL_GL_CONTEXT_RESET_NOTIFICATION, SDL_GL_CONTEXT_NO_ERROR, SDL_GL_FLOATBUFFERS
} SDL_GLattr;
typedef enum {
  SDL_GL_CONTEXT_PROFILE_CORE = 1, SDL_GL_CONTEXT_PROFILE_COMPATIBILITY = 2, SDL_GL_CONTEXT_PROFILE_ES = 4
} SDL_GLprofile;
typedef enum {
  SDL_GL_CONTEXT_DEBUG_FLAG = 1, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG = 2, SDL_GL_CONTEXT_ROBUST_ACCESS_FLAG = 4,
  SDL_GL_CONTEXT_RESET_ISOLATION_FLAG = 8
} SDL_GLcontextFlag;
typedef enum { SDL_GL_CONTEXT_RELEASE_BEHAVIOR_NONE, SDL_GL_CONTEXT_RELEASE_BEHAVIOR_FLUSH } SDL_GLcontextReleaseFlag;
typedef enum { SDL_GL_CONTEXT_RESET_NO_NOTIFICATION, SDL_GL_CONTEXT_RESET_LOSE_CONTEXT } SDL_GLContextResetNotification;

int SDL_GL_LoadLibrary(const char *path);
void SDL_GL_UnloadLibrary(void);
void *SDL_GL_GetProcAddress(const char *name);
SDL_bool SDL_GL_ExtensionSupported(const char *name);
void SDL_GL_ResetAttributes(void);
int SDL_GL_SetAttribute(SDL_GLattr attribute, int value);
int SDL_GL_GetAttribute(SDL_GLattr attribute, int *value);
SDL_GLContext SDL_GL_CreateContext(SDL_Window *window);
void SDL_GL_DeleteContext(SDL_GLContext context);
int SDL_GL_MakeCurrent(SDL_Window *window, SDL_GLContext context);
SDL_Window *SDL_GL_GetCurrentWindow(void);
SDL_GLContext SDL_GL_GetCurrentContext(void);
void SDL_GL_GetDrawableSize(SDL_Window *window, int *w, int *h);
int SDL_GL_SetSwapInterval(int interval);
int SDL_GL_GetSwapInterval(void);
void SDL_GL_SwapWindow(SDL_Window *window);

__EMTERP_END
#endif
