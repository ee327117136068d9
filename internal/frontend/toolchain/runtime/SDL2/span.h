// Drawing works on spans: runs of pixels in a row, each widened to 32 bits, four of them at a time.
#pragma once
#include "internal.h"
#include <wasm_simd128.h>

#define load_brush __sdl_load_brush
#define load_color_brush __sdl_load_color_brush
#define read_span __sdl_read_span
#define draw_span __sdl_draw_span
#define draw_block __sdl_draw_block
#define draw_indices __sdl_draw_indices
#define load_fields __sdl_load_fields
#define draw_from_16 __sdl_draw_from_16
#define draw_to_16 __sdl_draw_to_16
#define sample_linear __sdl_sample_linear

#define SIMD __attribute__((target("simd128")))

// SPAN is the most pixels in a span. ONE is a pixel's width in the fixed point of a walk.
enum { SPAN = 256, ONE = 1 << 16 };

typedef Uint32 Quad __attribute__((vector_size(16), aligned(1), may_alias));
typedef Uint16 Halves __attribute__((vector_size(16)));

SIMD INLINE Quad four_of(Uint32 value) { return (Quad){value, value, value, value}; }

// in_loop keeps a shift's count from being moved out of a loop, after which clang 14 would shift lane by lane.
INLINE Uint32 in_loop(Uint32 count) {
  __asm__ volatile("" : "+r"(count));
  return count;
}

// times is a * b / 255 for each of the 16 bytes, rounded down.
SIMD INLINE Quad times(Quad a, Quad b) {
  Halves even = ((Halves)a & 0xff) * ((Halves)b & 0xff);
  Halves odd = ((Halves)a >> 8) * ((Halves)b >> 8);
  return (Quad)((even + 1 + (even >> 8)) >> 8 | ((odd + 1 + (odd >> 8)) & 0xff00));
}

// swizzle_of repeats one pixel's order of bytes for four.
SIMD INLINE Quad swizzle_of(Uint32 order) { return order + (Quad){0, 0x04040404, 0x08080808, 0x0c0c0c0c}; }
SIMD INLINE Quad reorder(Quad pixels, Quad swizzle) { return (Quad)wasm_i8x16_swizzle((v128_t)pixels, (v128_t)swizzle); }

// walk steps along a row or column of a source.
struct walk { Sint32 at, step; };

// walk_of starts in the middle of the first pixel that is not skipped.
INLINE struct walk walk_of(int from_size, int to_size, Sint64 skipped, bool flipped) {
  Sint32 step = from_size == to_size ? ONE : from_size * ONE / to_size;
  Sint32 at = step / 2 + skipped * step;
  return flipped ? (struct walk){from_size * ONE - 1 - at, -step} : (struct walk){at, step};
}

// field is a channel's place in a pixel of 16 bits. Its value times 255 / most is value * whole + value * part / 1024.
struct field { Uint16 shift, unit, loss, most, whole, part; };

INLINE bool has_three_fields(const SDL_PixelFormat *f) { return f->BytesPerPixel == 2 && !f->Amask; }

// brush says how pixels of one format are drawn on those of another.
struct brush {
  const SDL_PixelFormat *source, *target; // a null source means 0xAARRGGBB
  SDL_BlendMode mode;
  Uint32 tint;
  Uint32 opaque; // the alpha to add to a source that has none
  bool keyed;
  Uint32 key, key_mask;
  // Each byte of these says where that byte of a pixel comes from, on its way to or from 0xAARRGGBB.
  Uint32 from_source, from_target, to_target;
  struct field red, green, blue; // for draw_from_16 or draw_to_16
  Sint16 nearest[256]; // the entries of the target's palette that have been looked up, or -1
};

void load_brush(struct brush *b, const SDL_Surface *source, const SDL_Surface *target);
// load_color_brush is for spans of 0xAARRGGBB.
void load_color_brush(struct brush *b, SDL_BlendMode mode, Uint32 tint, const SDL_Surface *target);

// read_span returns pixels of a row, either where they are or in the buffer.
const Uint32 *read_span(const SDL_PixelFormat *f, const Uint8 *row, struct walk x, int count, Uint32 *buffer);
// draw_span needs room for SPAN pixels, unless the source has 32 bits.
void draw_span(struct brush *b, const Uint32 *pixels, Uint8 *out, int count);

// block is a rectangle of a target, and the pitch of the source that is drawn on it.
struct block {
  Uint8 *out;
  int w, h, out_pitch, in_pitch;
};

// draw_block is a shortcut from 32 bits to 32, without scaling.
void draw_block(const struct brush *b, const Uint8 *in, struct block block);
// draw_indices is a shortcut from 8 bits with a palette to 32, without blending. The count is a multiple of 4.
void draw_indices(const struct brush *b, const Uint8 *indices, Uint8 *out, int count);

// These shortcuts take no key or tint, and a multiple of 8 pixels. The first copies to 32 bits; the second copies or blends.
void load_fields(struct brush *b, const SDL_PixelFormat *f);
void draw_from_16(const struct brush *b, const Uint8 *pixels, Uint8 *out, int count);
void draw_to_16(const struct brush *b, const Uint32 *pixels, Uint8 *out, int count);

// sample_linear returns the colour at a place inside the rectangle, measured from its corner.
Uint32 sample_linear(const SDL_Surface *source, SDL_Rect from, float x, float y);
