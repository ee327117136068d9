// The screen: its modes, its palettes, and showing it in the window.
#include "internal.h"

// Programs keep the screen's address across changes of mode, so it is static. With 32 bits its pixels are the window's.
static SDL_Surface screen, window;
static SDL_PixelFormat screen_format, window_format;
static SDL_Color logical_colors[256], physical_colors[256];
static SDL_Palette logical = {256, logical_colors}, physical = {256, physical_colors};
static bool palettes_differ;
static SDL_VideoInfo info;

SDL_Surface *SDL_GetVideoSurface(void) { return screen.pixels ? &screen : NULL; }

void close_screen(void) {
  if (screen.pixels != window.pixels) free(screen.pixels);
  free(screen.map);
  screen = window = (SDL_Surface){0};
}

const SDL_VideoInfo *SDL_GetVideoInfo(void) {
  if (!SDL_WasInit(SDL_INIT_VIDEO)) return NULL;
  window_format = format_of(32, 0, 0, 0, 0);
  info = (SDL_VideoInfo){.wm_available = 1, .vfmt = &window_format, .current_w = screen.w, .current_h = screen.h};
  if (!screen.pixels) sdl2_desktop_size(&info.current_w, &info.current_h);
  return &info;
}

char *SDL_VideoDriverName(char *name, int size) {
  if (!SDL_WasInit(SDL_INIT_VIDEO)) return NULL;
  strlcpy(name, "emterp", size);
  return name;
}

SDL_Rect **SDL_ListModes(SDL_PixelFormat *format, Uint32 flags) {
  static SDL_Rect sizes[] = {{0, 0, 1280, 720}, {0, 0, 1024, 768}, {0, 0, 800, 600}, {0, 0, 640, 480}, {0, 0, 320, 240}};
  static SDL_Rect *modes[SDL_arraysize(sizes) + 1];
  if (flags & SDL_OPENGL) return NULL;
  if (!(flags & SDL_FULLSCREEN)) return (SDL_Rect **)-1; // any size
  for (size_t i = 0; i < SDL_arraysize(sizes); i++) modes[i] = &sizes[i];
  return modes;
}

int SDL_VideoModeOK(int w, int h, int bits, Uint32 flags) {
  bool known_depth = bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
  return w > 0 && h > 0 && known_depth && !(flags & SDL_OPENGL) ? bits : 0;
}

SDL_Surface *SDL_SetVideoMode(int w, int h, int bits, Uint32 flags) {
  if (SDL_InitSubSystem(SDL_INIT_VIDEO)) return NULL;
  if (!w) w = SDL_GetVideoInfo()->current_w;
  if (!h) h = SDL_GetVideoInfo()->current_h;
  if (!bits || flags & SDL_ANYFORMAT) bits = 32;
  if (!SDL_VideoModeOK(w, h, bits, flags)) {
    SDL_SetError(flags & SDL_OPENGL ? "OpenGL not available" : "No video mode is %dx%d with %d bits", w, h, bits);
    return NULL;
  }
  struct picture shown;
  if (!sdl2_open_window(w, h, &shown)) return NULL;
  close_screen();
  sdl2_fill(&shown, 0);
  window_format = format_of(32, 0, 0, 0, 0);
  window = (SDL_Surface){.format = &window_format, .w = w, .h = h, .pitch = shown.pitch, .pixels = shown.pixels, .clip_rect = {0, 0, w, h}};

  screen_format = format_of(bits, 0, 0, 0, 0);
  screen = window;
  screen.flags = flags & (SDL_FULLSCREEN | SDL_RESIZABLE | SDL_NOFRAME);
  screen.format = &screen_format;
  screen.unused1 = OWNED_BY_SDL;
  screen.refcount = 1;
  if (bits != 32) {
    screen.pitch = (w * screen_format.BytesPerPixel + 3) & ~3;
    screen.pixels = calloc(h, screen.pitch);
    if (!screen.pixels) SDL_OutOfMemory();
  }
  if (bits == 8) {
    fill_color_cube(logical_colors);
    palettes_differ = false;
    screen_format.palette = &logical;
    screen.flags |= SDL_HWPALETTE;
  }
  return SDL_GetVideoSurface();
}

void SDL_UpdateRects(SDL_Surface *surface, int count, SDL_Rect *rects) {
  if (!surface || surface != SDL_GetVideoSurface()) return;
  SDL_PixelFormat format = screen_format;
  if (format.palette && palettes_differ) format.palette = &physical;
  SDL_Surface plain = screen;
  plain.flags = 0;
  plain.format = &format;
  for (int i = 0; i < count; i++) {
    SDL_Rect r = rects[i];
    if (screen.pixels != window.pixels) SDL_LowerBlit(&plain, &r, &window, &r);
    sdl2_present(r.x, r.y, r.w, r.h, i == count - 1);
  }
}

void SDL_UpdateRect(SDL_Surface *surface, Sint32 x, Sint32 y, Uint32 w, Uint32 h) {
  if (!surface) return;
  if (!w) w = surface->w;
  if (!h) h = surface->h;
  if ((int)(x + w) <= surface->w && (int)(y + h) <= surface->h) SDL_UpdateRects(surface, 1, &(SDL_Rect){x, y, w, h});
}

int SDL_Flip(SDL_Surface *surface) {
  SDL_UpdateRect(surface, 0, 0, 0, 0);
  return 0;
}

int SDL_SetPalette(SDL_Surface *surface, int which, SDL_Color *colors, int first, int count) {
  if (!surface || !surface->format->palette) return 0;
  int room = (1 << surface->format->BitsPerPixel) - first;
  if (first < 0 || count < 0 || room < 0) return 0;
  size_t size = SDL_min(count, room) * sizeof *colors;
  if (which & SDL_LOGPAL) memmove(surface->format->palette->colors + first, colors, size);
  if (which & SDL_PHYSPAL && surface == &screen) {
    if (!palettes_differ) memcpy(physical_colors, logical_colors, sizeof physical_colors);
    if (!(which & SDL_LOGPAL)) palettes_differ = true;
    memmove(physical_colors + first, colors, size);
    SDL_Flip(surface);
  }
  return count <= room;
}

int SDL_SetColors(SDL_Surface *surface, SDL_Color *colors, int first, int count) {
  return SDL_SetPalette(surface, SDL_LOGPAL | SDL_PHYSPAL, colors, first, count);
}

static SDL_Surface *convert_for_screen(SDL_Surface *surface, SDL_PixelFormat *format, Uint32 kept_flags) {
  if (screen.pixels) return SDL_ConvertSurface(surface, format, surface->flags & kept_flags);
  SDL_SetError("No video mode has been set");
  return NULL;
}

SDL_Surface *SDL_DisplayFormat(SDL_Surface *surface) { return convert_for_screen(surface, &screen_format, SDL_SRCCOLORKEY); }

SDL_Surface *SDL_DisplayFormatAlpha(SDL_Surface *surface) {
  SDL_PixelFormat format = format_of(32, 0xff0000, 0xff00, 0xff, 0xff000000);
  return convert_for_screen(surface, &format, 0);
}
