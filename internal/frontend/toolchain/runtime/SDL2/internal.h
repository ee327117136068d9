// What the files of the SDL library share. Everything but the host's queue of input lives in guest
// memory, so snapshots and replay need to know nothing of it.
#pragma once
#include <SDL.h>
#include <stdbool.h>

// The names below are global, and must not meet a program's.
#define screen __sdl_screen
#define the_window __sdl_window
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

// These give the result that stands for failure, as in `return null_after(SDL_OutOfMemory())`.
INLINE void *null_after(int error) { return NULL; }
INLINE int zero_after(int error) { return 0; }

enum { MAX_IMAGE_SIDE = 16384, MAX_WINDOW_SIDE = 4096, WINDOW_ID = 1, REFRESH_RATE = 60 };

// The host's side, in internal/host/sdl, reads these structures.
struct screen {
  void *pixels; // RGB888, without padding
  Uint32 w, h, frames, flags;
  char title[128];
  const struct cursor_picture *cursor; // with SCREEN_HAS_CURSOR_PICTURE
};
enum { SCREEN_HIDES_CURSOR = 1, SCREEN_CAPTURES_MOUSE = 2, SCREEN_HAS_CURSOR_PICTURE = 4 };
enum { SCREEN_IS_OPENGL = 128 }; // the frame is on the canvas already, and not in the pixels
enum { SCREEN_CURSOR_SHIFT = 8 }; // the byte of the flags there is an SDL_SystemCursor

struct cursor_picture {
  int w, h, hot_x, hot_y;
  Uint32 pixels[]; // ABGR8888
};

struct input {
  enum {
    IN_KEY_DOWN = 1, IN_KEY_UP, IN_TEXT, IN_MOVE, IN_MOVE_BY, IN_BUTTON_DOWN, IN_BUTTON_UP, IN_WHEEL, IN_RELEASE, IN_QUIT,
    IN_PAD_ATTACH, IN_PAD_DETACH, IN_PAD_DOWN, IN_PAD_UP, IN_PAD_AXIS
  } kind;
  Sint32 code;
  union { Sint32 character, pad; };
  Sint32 x, y;
};

struct queue_status {
  Uint32 length;
  Uint32 has_threads; // so an event can come without input
};

#define SECOND 1000000000LL
#define MILLISECOND 1000000LL
#define FOREVER INT64_MAX

__EMTERP_BUILTIN(sdl_now) Sint64 __emterp_sdl_now(void);
// Given a queue, a wait also ends at input, or at a wake if the queue is not empty by then.
__EMTERP_BUILTIN(sdl_wait) void __emterp_sdl_wait(Sint64 until, const struct queue_status *queue);
__EMTERP_BUILTIN(sdl_wake) void __emterp_sdl_wake(void);
__EMTERP_BUILTIN(sdl_poll) int __emterp_sdl_poll(struct input *input);
__EMTERP_BUILTIN(sdl_present) void __emterp_sdl_present(const struct screen *screen);

struct SDL_Window {
  Uint32 flags;
  int w, h;
  SDL_Surface *surface;
  SDL_Renderer *renderer;
  SDL_Point position, min_size, max_size; // a limit of zero is none
  SDL_Rect mouse_rect;
  SDL_DisplayMode mode;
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

#include "pixels.h"
