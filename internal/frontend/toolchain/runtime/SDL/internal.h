// What the files that see SDL 1.2's types share. bridge.h leads to SDL 2.
#pragma once
#include <SDL/SDL.h>

#include "bridge.h"

// The names below are global, and must not meet a program's.
#define format_of __sdl1_format_of
#define nearest_color __sdl1_nearest_color
#define fill_color_cube __sdl1_fill_color_cube
#define intersect __sdl1_intersect
#define close_screen __sdl1_close_screen
#define post_event __sdl1_post_event
#define reset_events __sdl1_reset_events
#define take_key __sdl1_take_key
#define take_text __sdl1_take_text
#define take_repeat __sdl1_take_repeat
#define repeat_key __sdl1_repeat_key
#define key_at __sdl1_key_at
#define take_motion __sdl1_take_motion
#define take_button __sdl1_take_button
#define take_wheel __sdl1_take_wheel

#define INLINE static inline __attribute__((always_inline))

// Surfaces with this flag belong to the library, and SDL_FreeSurface leaves them.
enum { OWNED_BY_SDL = 1 };

// format_of describes packed pixels. Masks of zero choose the usual ones. The format has no palette.
SDL_PixelFormat format_of(int bits, Uint32 r, Uint32 g, Uint32 b, Uint32 a);
Uint8 nearest_color(const SDL_Palette *palette, SDL_Color color);
// fill_color_cube makes the 256 colours whose indexes are 3 bits of red, 3 of green and 2 of blue.
void fill_color_cube(SDL_Color *colors);

// intersect may write its result over either rectangle.
bool intersect(const SDL_Rect *a, const SDL_Rect *b, SDL_Rect *result);
INLINE SDL_Rect bounds(const SDL_Surface *s) { return (SDL_Rect){0, 0, s->w, s->h}; }
INLINE Uint8 *pixel_at(const SDL_Surface *s, int x, int y) { return (Uint8 *)s->pixels + y * s->pitch + x * s->format->BytesPerPixel; }

void close_screen(void);

// post_event queues an event unless the program ignores or filters it.
void post_event(SDL_Event event);
void reset_events(void);

void take_key(const struct notice *notice);
void take_text(Uint32 character);
void take_repeat(const struct notice *notice);
// repeat_key posts the held key if that is due. It returns the milliseconds until it next is, or -1.
int repeat_key(void);
SDLKey key_at(int scancode, int character);

void take_motion(const struct notice *notice);
void take_button(int sdl2_button, bool down);
void take_wheel(int turn);
