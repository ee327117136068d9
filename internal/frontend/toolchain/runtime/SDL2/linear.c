// Scaling with linear filtering: across two rows of the source, and then between them.
#include "span.h"

// mix goes from a to b as the weight goes from 0 to 256.
SIMD INLINE Quad mix(Quad a, Quad b, Quad weight) {
  Halves of_b = (Halves)(weight | weight << 16), of_a = 256 - of_b;
  Halves even = ((Halves)a & 0xff) * of_a + ((Halves)b & 0xff) * of_b;
  Halves odd = ((Halves)a >> 8) * of_a + ((Halves)b >> 8) * of_b;
  return (Quad)(even >> 8 | (odd & 0xff00));
}

// tap is a place between the pixel at index and the next, which lies inside the source too unless it has only one.
struct tap { int index, weight; };

INLINE struct tap tap_at(Sint32 at, int size) {
  at = SDL_clamp(at - ONE / 2, 0, (size - 1) * ONE);
  int index = SDL_max(SDL_min(at >> 16, size - 2), 0);
  return (struct tap){index, (at - index * ONE) >> 8};
}

static Uint32 color_at(const SDL_Surface *s, int x, int y) {
  return unpack(s->format, load_pixel(pixel_at(s, x, y), s->format->BytesPerPixel));
}

SIMD Uint32 sample_linear(const SDL_Surface *source, SDL_Rect from, float x, float y) {
  struct tap across = tap_at(x * ONE, from.w), down = tap_at(y * ONE, from.h);
  int left = from.x + across.index, right = left + (from.w > 1);
  int top = from.y + down.index, bottom = top + (from.h > 1);
  Quad rows = mix((Quad){color_at(source, left, top), color_at(source, left, bottom)},
                  (Quad){color_at(source, right, top), color_at(source, right, bottom)}, four_of(across.weight));
  return mix(rows, four_of(rows[1]), four_of(down.weight))[0];
}

// strip is up to SPAN columns of the target, and where each lies in the source. The count is rounded up to whole quads.
struct strip {
  const SDL_Surface *source;
  int count;
  bool one_column;
  bool in_place; // pixels are mixed in the source's format, and not as colours
  Uint32 columns[SPAN], weights[SPAN];
};

SIMD INLINE v128_t two_pairs(const Uint32 *row, const Uint32 *columns) {
  return wasm_i64x2_shuffle(wasm_v128_load64_zero(row + columns[0]), wasm_v128_load64_zero(row + columns[1]), 0, 2);
}

SIMD static void scale_row(const struct strip *s, int y, Uint32 *out) {
  const Uint32 *row = (const Uint32 *)pixel_at(s->source, 0, y);
  for (int i = 0; i < s->count; i += 4) {
    Quad left, right;
    if (s->in_place) {
      v128_t first = two_pairs(row, s->columns + i), second = two_pairs(row, s->columns + i + 2);
      left = (Quad)wasm_i32x4_shuffle(first, second, 0, 2, 4, 6);
      right = (Quad)wasm_i32x4_shuffle(first, second, 1, 3, 5, 7);
    } else {
      Uint32 lefts[4], rights[4];
      for (int j = 0; j < 4; j++) {
        lefts[j] = color_at(s->source, s->columns[i + j], y);
        rights[j] = color_at(s->source, s->columns[i + j] + !s->one_column, y);
      }
      left = *(Quad *)lefts;
      right = *(Quad *)rights;
    }
    *(Quad *)(out + i) = mix(left, right, *(const Quad *)(s->weights + i));
  }
}

// draw_strip keeps the two scaled rows that it used last. Neighbours differ in their lowest bit, which picks the buffer.
SIMD static void draw_strip(const struct strip *s, struct brush *b, SDL_Rect from, struct walk y, SDL_Surface *target, SDL_Rect r) {
  Uint32 rows[2][SPAN], mixed[SPAN];
  int held[2] = {-1, -1};
  for (int i = 0; i < r.h; i++, y.at += y.step) {
    struct tap tap = tap_at(y.at, from.h);
    int top = from.y + tap.index, bottom = top + (from.h > 1);
    for (int row = top; row <= bottom; row++) {
      if (held[row & 1] != row) scale_row(s, row, rows[row & 1]);
      held[row & 1] = row;
    }
    const Quad *above = (Quad *)rows[top & 1], *below = (Quad *)rows[bottom & 1];
    for (int j = 0; j < s->count / 4; j++) ((Quad *)mixed)[j] = mix(above[j], below[j], four_of(tap.weight));
    draw_span(b, mixed, pixel_at(target, r.x, r.y + i), r.w);
  }
}

void blit_linear(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip) {
  if (from.w == to.w && from.h == to.h) return blit(source, from, target, to, flip);
  SDL_Rect r;
  if (SDL_RectEmpty(&from) || !SDL_IntersectRect(&to, &target->clip_rect, &r)) return;
  struct strip s;
  s.source = source;
  s.one_column = from.w == 1;
  s.in_place = source->format->BytesPerPixel == 4 && !s.one_column;
  struct brush b;
  if (s.in_place) load_brush(&b, source, target);
  else load_color_brush(&b, source->blend_, from_color(source->tint_), target);
  b.keyed = false;

  struct walk x = walk_of(from.w, to.w, (Sint64)r.x - to.x, flip & SDL_FLIP_HORIZONTAL);
  struct walk y = walk_of(from.h, to.h, (Sint64)r.y - to.y, flip & SDL_FLIP_VERTICAL);
  for (int done = 0; done < r.w; done += SPAN) {
    int w = SDL_min(r.w - done, SPAN);
    s.count = (w + 3) & ~3;
    for (int i = 0; i < s.count; i++) {
      struct tap tap = tap_at(x.at + (done + SDL_min(i, w - 1)) * x.step, from.w);
      s.columns[i] = from.x + tap.index;
      s.weights[i] = tap.weight;
    }
    draw_strip(&s, &b, from, y, target, (SDL_Rect){r.x + done, r.y, w, r.h});
  }
}
