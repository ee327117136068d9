// What the files of the SDL library share. Everything but the host's queue of input lives in guest
// memory, so snapshots and replay need to know nothing of it.
#pragma once
#include <SDL.h>
#include <stdbool.h>

// The names below are global, and must not meet a program's.
#define screen __sdl_screen
#define the_window __sdl_window
#define blit __sdl_blit
#define blit_rotated __sdl_blit_rotated
#define paint_rect __sdl_paint_rect
#define copy_bytes __sdl_copy_bytes
#define copy_rows __sdl_copy_rows
#define check_pixels __sdl_check_pixels
#define check_blend_mode __sdl_check_blend_mode
#define nearest_color __sdl_nearest_color
#define show_screen __sdl_show_screen
#define push_window_event __sdl_push_window_event
#define take_input __sdl_take_input
#define encode_utf8 __sdl_encode_utf8
#define run_timers __sdl_run_timers
#define drop_timers __sdl_drop_timers
#define run_audio __sdl_run_audio
#define close_audio __sdl_close_audio
#define run_background __sdl_run_background
#define feed_speaker __sdl_feed_speaker
#define reschedule __sdl_reschedule
#define start_background_thread __sdl_start_background_thread
#define wait_until __sdl_wait_until
#define to_logical __sdl_to_logical
#define window_resized __sdl_window_resized
#define release_renderer __sdl_release_renderer

#define INLINE static inline __attribute__((always_inline))
#define PUT(pointer, value) ((pointer) ? (void)(*(pointer) = (value)) : (void)0)
// REQUIRE leaves the function with an error unless the parameter is given.
#define REQUIRE(parameter, failure) \
  if (!(parameter)) return SDL_InvalidParamError(#parameter), failure

enum { MAX_IMAGE_SIDE = 16384, MAX_WINDOW_SIDE = 4096, WINDOW_ID = 1, REFRESH_RATE = 60 };

// The host's side, in internal/host/sdl, reads these two structures.
struct screen {
  void *pixels; // RGB888, without padding
  Uint32 w, h, frames, flags;
  char title[128];
};
enum { SCREEN_HIDES_CURSOR = 1, SCREEN_CAPTURES_MOUSE = 2 };

struct input {
  enum { IN_KEY_DOWN = 1, IN_KEY_UP, IN_TEXT, IN_MOVE, IN_MOVE_BY, IN_BUTTON_DOWN, IN_BUTTON_UP, IN_WHEEL, IN_RELEASE, IN_QUIT } kind;
  Sint32 code, character, x, y;
};

#define SECOND 1000000000LL
#define MILLISECOND 1000000LL
#define FOREVER INT64_MAX

__EMTERP_BUILTIN(sdl_now) Sint64 __emterp_sdl_now(void);
__EMTERP_BUILTIN(sdl_wait) void __emterp_sdl_wait(Sint64 until, int or_input);
__EMTERP_BUILTIN(sdl_poll) int __emterp_sdl_poll(struct input *input);
__EMTERP_BUILTIN(sdl_present) void __emterp_sdl_present(const struct screen *screen);

struct SDL_Window {
  Uint32 flags;
  int w, h;
  SDL_Surface *surface;
  SDL_Renderer *renderer;
};

extern struct screen screen;
extern SDL_Window *the_window;

void show_screen(void);
void push_window_event(SDL_WindowEventID id, int data1, int data2);
void take_input(const struct input *input);
void encode_utf8(Uint32 character, char out[5]);

// wait_until suspends, and does the background work that comes due. With or_event it ends at the first event.
void wait_until(Sint64 deadline, bool or_event);

// Background work is that of timers and of sound. These do what is due unless a thread does it, and return when more will be.
Sint64 run_background(void);
Sint64 feed_speaker(void);
// reschedule must be called when such work may have come due sooner.
enum background_work { TIMERS, SOUND };
void reschedule(enum background_work work);

// These do nothing unless a program uses timers, sound or a renderer, and so links their real versions.
// That keeps the callbacks' indirect calls, which the analysis must assume may suspend, out of the others.
// The two that run return when they are next due.
Sint64 run_timers(void);
void drop_timers(void);
Sint64 run_audio(void);
void close_audio(void);
void to_logical(Sint32 *x, Sint32 *y, Sint32 *dx, Sint32 *dy);
void window_resized(SDL_Renderer *renderer);
void release_renderer(SDL_Renderer *renderer);

// Colours in passing are 0xAARRGGBB.
INLINE Uint32 argb(Uint32 a, Uint32 r, Uint32 g, Uint32 b) { return a << 24 | r << 16 | g << 8 | b; }
INLINE Uint32 from_color(SDL_Color c) { return argb(c.a, c.r, c.g, c.b); }
INLINE SDL_Color to_color(Uint32 c) { return (SDL_Color){c >> 16, c >> 8, c, c >> 24}; }

INLINE Uint32 channel(Uint32 pixel, Uint32 mask, int shift, int loss) {
  Uint32 value = (pixel & mask) >> shift;
  return loss ? value * 255 / (mask >> shift) : value;
}

INLINE Uint32 unpack(const SDL_PixelFormat *f, Uint32 pixel) {
  if (f->palette) return pixel < (Uint32)f->palette->ncolors ? from_color(f->palette->colors[pixel]) : 0;
  return argb(f->Amask ? channel(pixel, f->Amask, f->Ashift, f->Aloss) : 255, channel(pixel, f->Rmask, f->Rshift, f->Rloss),
              channel(pixel, f->Gmask, f->Gshift, f->Gloss), channel(pixel, f->Bmask, f->Bshift, f->Bloss));
}

Uint32 nearest_color(const SDL_Palette *palette, Uint32 color);

INLINE Uint32 pack(const SDL_PixelFormat *f, Uint32 color) {
  if (f->palette) return nearest_color(f->palette, color);
  SDL_Color c = to_color(color);
  return (Uint32)(c.r >> f->Rloss) << f->Rshift | (Uint32)(c.g >> f->Gloss) << f->Gshift |
         (Uint32)(c.b >> f->Bloss) << f->Bshift | (Uint32)(c.a >> f->Aloss) << f->Ashift;
}

INLINE Uint32 load_pixel(const Uint8 *p, int size) {
  return size == 4 ? *(const Uint32 *)p : size == 1 ? *p : size == 2 ? *(const Uint16 *)p : *(const Uint16 *)p | p[2] << 16;
}

INLINE void store_pixel(Uint8 *p, int size, Uint32 pixel) {
  if (size == 4) *(Uint32 *)p = pixel;
  else if (size == 1) *p = pixel;
  else *(Uint16 *)p = pixel;
  if (size == 3) p[2] = pixel >> 16;
}

INLINE Uint8 *pixel_at(const SDL_Surface *s, int x, int y) { return (Uint8 *)s->pixels + y * s->pitch + x * s->format->BytesPerPixel; }
INLINE SDL_Rect bounds(const SDL_Surface *s) { return (SDL_Rect){0, 0, s->w, s->h}; }

// coordinate truncates, and keeps wild values small enough that two of them can be added.
INLINE int coordinate(double x) { return x > 0x3fffffff ? 0x3fffffff : x >= -0x3fffffff ? (int)x : -0x3fffffff; }

void copy_bytes(void *to, const void *from, size_t size);
void copy_rows(void *to, int to_pitch, const void *from, int from_pitch, int row_size, int rows);
// check_pixels sets an error unless the rows lie in memory and do not overlap.
bool check_pixels(const void *pixels, int pitch, int row_size, int rows);
// check_surface is for pixels and a pitch that a program may have attached after making the surface.
INLINE bool check_surface(const SDL_Surface *s) { return check_pixels(s->pixels, s->pitch, s->w * s->format->BytesPerPixel, s->h); }
bool check_blend_mode(SDL_BlendMode mode);

// These draw inside the target's clip rectangle. The rectangle from must lie inside the source.
void paint_rect(SDL_Surface *target, SDL_Rect rect, Uint32 color, SDL_BlendMode mode);
void blit(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip);
void blit_rotated(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip,
                  double degrees, SDL_FPoint center);
