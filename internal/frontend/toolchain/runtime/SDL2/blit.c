// Copying between surfaces: clipping, and scaling by the nearest pixel.
#include "span.h"

// same_colors says that a pixel of the first format means the same in the second.
SIMD static bool same_colors(const SDL_PixelFormat *a, const SDL_PixelFormat *b) {
  if (a->format != b->format) return false;
  if (a->palette == b->palette) return true;
  if (!a->palette || !b->palette || a->palette->ncolors > b->palette->ncolors) return false;
  const SDL_Color *first = a->palette->colors, *second = b->palette->colors;
  int count = a->palette->ncolors, i = 0;
  Quad differences = {0};
  for (; i + 4 <= count; i += 4) differences |= *(const Quad *)(first + i) ^ *(const Quad *)(second + i);
  return !wasm_v128_any_true((v128_t)differences) && !memcmp(first + i, second + i, (count - i) * sizeof *first);
}

// move_row is for pixels that need no conversion.
INLINE void move_row(int size, const struct brush *b, const Uint8 *row, struct walk x, Uint8 *out, int w) {
  // No pixel has a bit outside the mask, so without a key none is skipped.
  Uint32 mask = b->keyed ? b->key_mask : 0, key = b->keyed ? b->key : 1;
  for (int i = 0; i < w; i++, x.at += x.step) {
    Uint32 pixel = load_pixel(row + (x.at >> 16) * size, size);
    if ((pixel & mask) != key) store_pixel(out + i * size, size, pixel);
  }
}

// move_keyed_row is move_row for 8 or 16 bits without scaling. It returns how many pixels it has done.
SIMD static int move_keyed_row(int size, const struct brush *b, const Uint8 *in, Uint8 *out, int w) {
  if (b->key >> 8 * size) return 0;
  v128_t key = size == 1 ? wasm_i8x16_splat(b->key) : wasm_i16x8_splat(b->key), mask = wasm_i16x8_splat(b->key_mask);
  int done = 0;
  for (; done + 16 <= w * size; done += 16) {
    v128_t pixels = wasm_v128_load(in + done);
    v128_t hidden = size == 1 ? wasm_i8x16_eq(pixels, key) : wasm_i16x8_eq(pixels & mask, key);
    wasm_v128_store(out + done, wasm_v128_bitselect(wasm_v128_load(out + done), pixels, hidden));
  }
  return size == 1 ? done : done / 2;
}

static void blit_row(struct brush *b, bool moves, const Uint8 *row, struct walk x, Uint8 *out, int w) {
  int size = b->target->BytesPerPixel, done = 0;
  if (x.step == ONE && moves && size <= 2) {
    if (b->keyed) done = move_keyed_row(size, b, row + (x.at >> 16) * size, out, w);
  } else if (x.step == ONE && size == 4 && b->mode == SDL_BLENDMODE_NONE && b->source->palette && b->source->BitsPerPixel == 8) {
    done = w & ~3;
    draw_indices(b, row + (x.at >> 16), out, done);
  } else if (x.step == ONE && size == 4 && b->mode == SDL_BLENDMODE_NONE && has_three_fields(b->source) && !b->keyed && b->tint == 0xffffffff) {
    done = w & ~7;
    draw_from_16(b, row + (x.at >> 16) * 2, out, done);
  }
  for (int count; done < w; done += count) {
    count = SDL_min(w - done, SPAN);
    struct walk rest = {x.at + done * x.step, x.step};
    Uint8 *place = out + done * size;
    Uint32 buffer[SPAN];
    if (moves && size == 1) move_row(1, b, row, rest, place, count);
    else if (moves && size == 2) move_row(2, b, row, rest, place, count);
    else if (moves && size == 4 && !b->keyed && x.step != ONE) read_span(b->source, row, rest, count, (Uint32 *)place);
    else draw_span(b, read_span(b->source, row, rest, count, buffer), place, count);
  }
}

// blit_indices_to_16 converts the palette once, which pays if the pixels outnumber its colours.
static void blit_indices_to_16(struct brush *b, const Uint8 *in, struct block block) {
  int key = b->keyed ? b->key : -1, w = block.w;
  Uint32 indices[256];
  Uint16 table[256];
  for (int i = 0; i < 256; i++) indices[i] = i;
  b->keyed = false;
  draw_span(b, indices, (Uint8 *)table, 256);
  for (int y = 0; y < block.h; y++, in += block.in_pitch) {
    Uint16 *row = (Uint16 *)(block.out + y * block.out_pitch);
    if (key < 0) {
#pragma clang loop unroll_count(4)
      for (int x = 0; x < w; x++) row[x] = table[in[x]];
      continue;
    }
#pragma clang loop unroll_count(4)
    for (int x = 0; x < w; x++)
      if (in[x] != key) row[x] = table[in[x]];
  }
}

void blit(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip) {
  SDL_Rect r;
  if (SDL_RectEmpty(&from) || !SDL_IntersectRect(&to, &target->clip_rect, &r)) return;
  struct brush b;
  load_brush(&b, source, target);
  struct walk x = walk_of(from.w, to.w, (Sint64)r.x - to.x, flip & SDL_FLIP_HORIZONTAL);
  struct walk y = walk_of(from.h, to.h, (Sint64)r.y - to.y, flip & SDL_FLIP_VERTICAL);
  x.at += from.x * ONE;
  y.at += from.y * ONE;
  bool hides = b.mode == SDL_BLENDMODE_NONE && !b.keyed;
  bool moves = b.mode == SDL_BLENDMODE_NONE && b.tint == 0xffffffff && same_colors(b.source, b.target);
  int row_size = r.w * b.target->BytesPerPixel;
  Uint8 *out = pixel_at(target, r.x, r.y);
  if (x.step == ONE && y.step == ONE) {
    const Uint8 *in = pixel_at(source, x.at / ONE, y.at / ONE);
    if (moves && hides) return copy_rows(out, target->pitch, in, source->pitch, row_size, r.h);
    struct block block = {out, r.w, r.h, target->pitch, source->pitch};
    if (b.source->BytesPerPixel == 4 && b.target->BytesPerPixel == 4) return draw_block(&b, in, block);
    if (b.source->format == SDL_PIXELFORMAT_INDEX8 && b.target->BytesPerPixel == 2 && b.mode == SDL_BLENDMODE_NONE && r.w * r.h >= 256)
      return blit_indices_to_16(&b, in, block);
  }

  const Uint8 *previous = NULL;
  for (int i = 0; i < r.h; i++, out += target->pitch, y.at += y.step) {
    const Uint8 *row = pixel_at(source, 0, y.at >> 16);
    if (hides && row == previous) copy_bytes(out, out - target->pitch, row_size);
    else blit_row(&b, moves, row, x, out, r.w);
    previous = row;
  }
}

bool check_blit(const SDL_Surface *source, const SDL_Surface *target) {
  REQUIRE(source && target, false);
  if (!source->locked && !target->locked) return check_surface(source) && check_target(target);
  SDL_SetError("Surfaces must not be locked during blit");
  return false;
}

// cut narrows a run of pixels along one axis to the source's size and the target's clip. It returns the length left.
static Sint64 cut(int *from, int *to, Sint64 length, int size, int clip_start, int clip_length) {
  Sint64 skipped = SDL_max(0, SDL_max(-(Sint64)*from, (Sint64)clip_start - *to));
  length = SDL_min(length, SDL_min((Sint64)size - *from, (Sint64)clip_start + clip_length - *to));
  *from = SDL_min(*from + skipped, INT32_MAX);
  *to = SDL_min(*to + skipped, INT32_MAX);
  return length - skipped;
}

int SDL_UpperBlit(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) {
  if (!check_blit(source, target)) return -1;
  SDL_Rect part = from ? *from : bounds(source), clip = target->clip_rect;
  SDL_Rect place = {to ? to->x : 0, to ? to->y : 0, 0, 0};
  Sint64 w = cut(&part.x, &place.x, part.w, source->w, clip.x, clip.w);
  Sint64 h = cut(&part.y, &place.y, part.h, source->h, clip.y, clip.h);
  if (w > 0 && h > 0) {
    place.w = part.w = w;
    place.h = part.h = h;
    blit(source, part, target, place, SDL_FLIP_NONE);
  }
  PUT(to, place);
  return 0;
}

int SDL_LowerBlit(SDL_Surface *source, SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) {
  REQUIRE(source && target && from && to, -1);
  SDL_Surface unlocked = *source, unclipped = *target;
  unlocked.locked = unclipped.locked = 0;
  unclipped.clip_rect = bounds(target);
  return SDL_UpperBlit(&unlocked, from, &unclipped, &(SDL_Rect){to->x, to->y});
}
