// SDL 1.2 and SDL 2 give the same names to different types, so no file can include both. The files named
// sdl2_*.c see SDL 2, and the rest see SDL 1.2. They call each other through these functions, in plain types.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The names below are global, and must not meet a program's.
#define adopt_surface __sdl1_adopt_surface
#define adopt_part __sdl1_adopt_part
#define surface_from __sdl1_surface_from
#define describe_surface __sdl1_describe_surface
#define call_seek __sdl1_call_seek
#define call_read __sdl1_call_read
#define call_write __sdl1_call_write
#define call_close __sdl1_call_close
#define sdl2_forward_stream __sdl1_forward_stream
#define sdl2_copy __sdl1_copy
#define sdl2_fill __sdl1_fill
#define sdl2_blit __sdl1_blit
#define sdl2_start __sdl1_start
#define sdl2_stop __sdl1_stop
#define sdl2_desktop_size __sdl1_desktop_size
#define sdl2_open_window __sdl1_open_window
#define sdl2_set_title __sdl1_set_title
#define sdl2_present __sdl1_present
#define sdl2_set_pointer __sdl1_set_pointer
#define sdl2_warp_mouse __sdl1_warp_mouse
#define sdl2_pump __sdl1_pump
#define sdl2_next_notice __sdl1_next_notice
#define sdl2_wait __sdl1_wait
#define sdl2_wake __sdl1_wake
#define forget_timers __sdl1_forget_timers

// picture is a rectangle of pixels, of either version.
struct picture {
  void *pixels;
  int w, h, pitch, bits;
  uint32_t r, g, b, a; // the masks
  const void *colors;  // four bytes each, or null
  int color_count;
  bool keyed;
  uint32_t key;
};

// adopt_surface turns a surface of SDL 2, which may be null, into one of SDL 1.2.
void *adopt_surface(void *sdl2_surface);
void *adopt_part(void *sdl2_surface, int x, int y, int w, int h);
// These take and return surfaces of SDL 1.2. The first copies the pixels.
void *surface_from(const struct picture *picture);
struct picture describe_surface(const void *surface);

// These draw between pictures of one size. sdl2_blit returns false if SDL 2 lacks a format.
void sdl2_copy(const struct picture *source, const struct picture *target);
int sdl2_fill(const struct picture *target, uint32_t pixel);
bool sdl2_blit(const struct picture *source, const struct picture *target, bool blends, uint8_t alpha);

// A stream of SDL 1.2 begins with room for one of SDL 2. sdl2_forward_stream fills that with calls of the four below.
enum { SDL2_STREAM_ROOM = 12 * sizeof(void *) };
void sdl2_forward_stream(void *stream);
int call_seek(void *stream, int offset, int whence);
int call_read(void *stream, void *data, int size, int count);
int call_write(void *stream, const void *data, int size, int count);
int call_close(void *stream);

// The subsystems that both versions have share their flags.
int sdl2_start(uint32_t subsystems);
void sdl2_stop(uint32_t subsystems);
// forget_timers does nothing unless a program uses timers, and so links its real version.
void forget_timers(void);

void sdl2_desktop_size(int *w, int *h);
// sdl2_open_window opens or resizes the window, and describes its pixels.
bool sdl2_open_window(int w, int h, struct picture *picture);
void sdl2_set_title(const char *title);
// sdl2_present adds a part of the window to the next frame. With last it shows that frame.
void sdl2_present(int x, int y, int w, int h, bool last);
void sdl2_set_pointer(bool shown, bool captured);
void sdl2_warp_mouse(int x, int y);

// notice is an event of SDL 2, cut down to what SDL 1.2 can tell.
struct notice {
  enum {
    NOTICE_KEY, NOTICE_REPEAT, NOTICE_TEXT, NOTICE_MOTION, NOTICE_BUTTON, NOTICE_WHEEL,
    NOTICE_JOY_AXIS, NOTICE_JOY_HAT, NOTICE_JOY_BUTTON, NOTICE_FOCUS, NOTICE_HOVER, NOTICE_EXPOSED, NOTICE_QUIT
  } kind;
  bool on;            // it is down, or gained
  int code;           // the scancode, button, axis or hat
  int value;          // a key's own character; an axis's or a hat's position; the wheel's turn
  uint32_t character; // what was typed, if SDL 2 says
  int device;
  int x, y, dx, dy;
};

void sdl2_pump(void);
bool sdl2_next_notice(struct notice *notice);
// sdl2_wait returns at the next event or sdl2_wake, or after ms unless that is negative.
void sdl2_wait(int ms);
void sdl2_wake(void);
