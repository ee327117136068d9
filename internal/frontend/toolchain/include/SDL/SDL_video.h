/* The screen and its window. */
#ifndef SDL_video_h_
#define SDL_video_h_
#include "SDL_surface.h"
__EMTERP_BEGIN

#define SDL_OPENGL 0x2
#define SDL_OPENGLBLIT 0xa
#define SDL_RESIZABLE 0x10
#define SDL_NOFRAME 0x20
#define SDL_ANYFORMAT 0x10000000
#define SDL_HWPALETTE 0x20000000
#define SDL_DOUBLEBUF 0x40000000
#define SDL_FULLSCREEN 0x80000000

#define SDL_LOGPAL 1
#define SDL_PHYSPAL 2

typedef struct SDL_VideoInfo {
  Uint32 hw_available : 1, wm_available : 1;
  Uint32 blit_hw : 1, blit_hw_CC : 1, blit_hw_A : 1, blit_sw : 1, blit_sw_CC : 1, blit_sw_A : 1, blit_fill : 1;
  Uint32 video_mem;
  SDL_PixelFormat *vfmt;
  int current_w, current_h;
} SDL_VideoInfo;

typedef enum { SDL_GRAB_QUERY = -1, SDL_GRAB_OFF, SDL_GRAB_ON, SDL_GRAB_FULLSCREEN } SDL_GrabMode;

char *SDL_VideoDriverName(char *name, int size);
const SDL_VideoInfo *SDL_GetVideoInfo(void);
SDL_Rect **SDL_ListModes(SDL_PixelFormat *format, Uint32 flags);
int SDL_VideoModeOK(int w, int h, int bits, Uint32 flags);
SDL_Surface *SDL_SetVideoMode(int w, int h, int bits, Uint32 flags);
SDL_Surface *SDL_GetVideoSurface(void);
SDL_Surface *SDL_DisplayFormat(SDL_Surface *surface);
SDL_Surface *SDL_DisplayFormatAlpha(SDL_Surface *surface);
int SDL_SetColors(SDL_Surface *surface, SDL_Color *colors, int first, int count);
int SDL_SetPalette(SDL_Surface *surface, int which, SDL_Color *colors, int first, int count);
int SDL_Flip(SDL_Surface *screen);
void SDL_UpdateRect(SDL_Surface *screen, Sint32 x, Sint32 y, Uint32 w, Uint32 h);
void SDL_UpdateRects(SDL_Surface *screen, int count, SDL_Rect *rects);

void SDL_WM_SetCaption(const char *title, const char *icon_title);
void SDL_WM_GetCaption(char **title, char **icon_title);
void SDL_WM_SetIcon(SDL_Surface *icon, Uint8 *mask);
int SDL_WM_IconifyWindow(void);
int SDL_WM_ToggleFullScreen(SDL_Surface *screen);
SDL_GrabMode SDL_WM_GrabInput(SDL_GrabMode mode);

/* The rest fails, as on a display that has no gamma ramps and no OpenGL. */
int SDL_SetGamma(float red, float green, float blue);
int SDL_SetGammaRamp(const Uint16 *red, const Uint16 *green, const Uint16 *blue);
int SDL_GetGammaRamp(Uint16 *red, Uint16 *green, Uint16 *blue);

typedef enum {
  SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE, SDL_GL_ALPHA_SIZE, SDL_GL_BUFFER_SIZE, SDL_GL_DOUBLEBUFFER,
  SDL_GL_DEPTH_SIZE, SDL_GL_STENCIL_SIZE, SDL_GL_ACCUM_RED_SIZE, SDL_GL_ACCUM_GREEN_SIZE, SDL_GL_ACCUM_BLUE_SIZE,
  SDL_GL_ACCUM_ALPHA_SIZE, SDL_GL_STEREO, SDL_GL_MULTISAMPLEBUFFERS, SDL_GL_MULTISAMPLESAMPLES, SDL_GL_ACCELERATED_VISUAL,
  SDL_GL_SWAP_CONTROL
} SDL_GLattr;

int SDL_GL_LoadLibrary(const char *path) __SDL1(GL_LoadLibrary);
void *SDL_GL_GetProcAddress(const char *name) __SDL1(GL_GetProcAddress);
int SDL_GL_SetAttribute(SDL_GLattr attribute, int value) __SDL1(GL_SetAttribute);
int SDL_GL_GetAttribute(SDL_GLattr attribute, int *value) __SDL1(GL_GetAttribute);
void SDL_GL_SwapBuffers(void);

__EMTERP_END
#endif
