// The loops that read, convert, tint, key and blend spans.
#include "span.h"

// NO_BYTE makes a swizzle give zero.
enum { NO_BYTE = 0x80, SAME_ORDER = 0x03020100, PALETTE_ORDER = 0x03000102 };

// The channels of 24 and 32 bits are whole bytes, which a swizzle can move. Smaller pixels are decoded first.
static Uint32 reading_order(const SDL_PixelFormat *f) {
  if (f->palette) return PALETTE_ORDER;
  if (f->BytesPerPixel < 3) return SAME_ORDER;
  return argb(f->Amask ? f->Ashift / 8 : NO_BYTE, f->Rshift / 8, f->Gshift / 8, f->Bshift / 8);
}

static Uint32 writing_order(const SDL_PixelFormat *f) {
  if (f->BytesPerPixel < 3) return SAME_ORDER;
  Uint32 padding = ~(f->Rmask | f->Gmask | f->Bmask | f->Amask);
  return (0x80808080 & padding) | (0x03030303 & f->Amask) | (0x02020202 & f->Rmask) | (0x01010101 & f->Gmask);
}

SIMD void load_color_brush(struct brush *b, SDL_BlendMode mode, Uint32 tint, const SDL_Surface *target) {
  b->source = NULL;
  b->target = target->format;
  b->mode = mode;
  b->tint = tint;
  b->opaque = b->key = b->key_mask = 0;
  b->keyed = false;
  b->from_source = SAME_ORDER;
  b->from_target = b->target->palette ? SAME_ORDER : reading_order(b->target);
  b->to_target = writing_order(b->target);
  if (has_three_fields(b->target)) load_fields(b, b->target);
  for (int i = 0; b->target->palette && i < 256; i += 8) *(Quad *)(b->nearest + i) = four_of(0xffffffff);
}

void load_brush(struct brush *b, const SDL_Surface *source, const SDL_Surface *target) {
  const SDL_PixelFormat *f = source->format;
  load_color_brush(b, source->blend_, from_color(source->tint_), target);
  b->source = f;
  b->from_source = reading_order(f);
  if (has_three_fields(f) && b->target->BytesPerPixel == 4) load_fields(b, f);
  b->keyed = source->keyed_;
  b->key_mask = ~f->Amask;
  b->key = source->key_ & b->key_mask;
  // A palette's alpha is copied, but takes no part in blending.
  if (!f->Amask && !(f->palette && b->mode == SDL_BLENDMODE_NONE)) b->opaque = 0xff000000;
  if (b->opaque && b->mode == SDL_BLENDMODE_BLEND && source->tint_.a == 255) b->mode = SDL_BLENDMODE_NONE;
}

static void read_bits(const SDL_PixelFormat *f, const Uint8 *row, struct walk x, int count, Uint32 *buffer) {
  int bits = f->BitsPerPixel;
  bool low_first = SDL_PIXELORDER(f->format) == SDL_BITMAPORDER_4321;
  for (int i = 0; i < count; i++, x.at += x.step) {
    int bit = x.at / ONE * bits;
    buffer[i] = row[bit / 8] >> (low_first ? bit % 8 : 8 - bits - bit % 8) & ((1 << bits) - 1);
  }
}

SIMD INLINE void read_bytes(int size, const Uint8 *row, struct walk x, int count, Uint32 *buffer) {
  int i = 0;
  // A vector holds five pixels of 24 bits and a bit of the sixth.
  for (; size == 3 && x.step == ONE && i + 6 <= count; i += 4, x.at += 4 * ONE)
    *(Quad *)(buffer + i) = reorder(*(const Quad *)(row + (x.at >> 16) * 3), (Quad){0x80020100, 0x80050403, 0x80080706, 0x800b0a09});
  for (; i + 4 <= count; i += 4, x.at += 4 * x.step) {
    const Uint8 *first = row + (x.at >> 16) * size;
    if (size == 2 && x.step == ONE) {
      *(Quad *)(buffer + i) = (Quad)wasm_u32x4_load16x4(first);
      continue;
    }
    *(Quad *)(buffer + i) = (Quad){load_pixel(first, size), load_pixel(row + ((x.at + x.step) >> 16) * size, size),
                                   load_pixel(row + ((x.at + 2 * x.step) >> 16) * size, size),
                                   load_pixel(row + ((x.at + 3 * x.step) >> 16) * size, size)};
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (; i < count; i++, x.at += x.step) buffer[i] = load_pixel(row + (x.at >> 16) * size, size);
}

SIMD const Uint32 *read_span(const SDL_PixelFormat *f, const Uint8 *row, struct walk x, int count, Uint32 *buffer) {
  if (f->BytesPerPixel == 4 && x.step == ONE) return (const Uint32 *)row + (x.at >> 16);
  if (f->BytesPerPixel == 4) read_bytes(4, row, x, count, buffer);
  else if (f->BytesPerPixel == 3) read_bytes(3, row, x, count, buffer);
  else if (f->BytesPerPixel == 2) read_bytes(2, row, x, count, buffer);
  else if (f->BitsPerPixel == 8) read_bytes(1, row, x, count, buffer);
  else read_bits(f, row, x, count, buffer);
  return buffer;
}

SIMD INLINE Quad look_up(const SDL_Color *palette, Uint8 a, Uint8 b, Uint8 c, Uint8 d) {
  const Uint32 *colors = (const Uint32 *)palette;
  return (Quad){colors[a], colors[b], colors[c], colors[d]};
}

// stretch_factors[loss] is 65536 * 255 / (255 >> loss), rounded up.
static const Uint32 stretch_factors[] = {65536, 131589, 265265, 539087, 1114112, 2387383, 5570560, 16711680, 0};

// decode turns pixels of 16 bits or fewer into colours, in the order that reading_order gives.
SIMD static void decode(const SDL_PixelFormat *format, const Uint32 *pixels, Uint32 *colors, int count) {
  SDL_PixelFormat f = *format;
  if (f.palette) {
    const SDL_Color *palette = f.palette->colors;
    for (int i = 0; i < count; i += 4) *(Quad *)(colors + i) = look_up(palette, pixels[i], pixels[i + 1], pixels[i + 2], pixels[i + 3]);
    return;
  }
  Uint32 r = stretch_factors[f.Rloss], g = stretch_factors[f.Gloss], b = stretch_factors[f.Bloss], a = stretch_factors[f.Aloss];
  for (int i = 0; i < count; i += 4) {
    Quad p = *(const Quad *)(pixels + i);
    Quad color = (((p & f.Rmask) >> in_loop(f.Rshift)) * r & 0xff0000) | (((p & f.Gmask) >> in_loop(f.Gshift)) * g >> 8 & 0xff00) |
                 ((p & f.Bmask) >> in_loop(f.Bshift)) * b >> 16;
    if (f.Amask) color |= ((p & f.Amask) >> in_loop(f.Ashift)) * a << 8 & 0xff000000;
    *(Quad *)(colors + i) = color;
  }
}

SIMD static void encode(const SDL_PixelFormat *format, Uint32 *colors, int count) {
  SDL_PixelFormat f = *format;
  for (int i = 0; i < count; i += 4) {
    Quad c = *(Quad *)(colors + i);
    *(Quad *)(colors + i) = (c >> 24) >> in_loop(f.Aloss) << in_loop(f.Ashift) |
                            (c >> 16 & 255) >> in_loop(f.Rloss) << in_loop(f.Rshift) |
                            (c >> 8 & 255) >> in_loop(f.Gloss) << in_loop(f.Gshift) |
                            (c & 255) >> in_loop(f.Bloss) << in_loop(f.Bshift);
  }
}

// As in SDL, a colour is cut to 3, 3 and 2 bits before it is looked for, unless it comes straight from another palette.
static void encode_indices(struct brush *b, const Uint32 *pixels, Uint32 *colors, int count) {
  bool straight = b->source && b->source->palette && b->mode == SDL_BLENDMODE_NONE;
  for (int i = 0; i < count; i++) {
    SDL_Color c = to_color(colors[i]);
    int r = c.r >> 5, g = c.g >> 5, blue = c.b >> 6;
    Uint8 slot = straight ? pixels[i] : r << 5 | g << 2 | blue;
    if (b->nearest[slot] < 0)
      b->nearest[slot] = nearest_color(b->target->palette, straight ? colors[i] : argb(255, r * 73 / 2, g * 73 / 2, blue * 85));
    colors[i] = b->nearest[slot];
  }
}

SIMD INLINE Quad saturated_sum(Quad a, Quad b) { return (Quad)wasm_u8x16_add_sat((v128_t)a, (v128_t)b); }

SIMD INLINE Quad blend(SDL_BlendMode mode, Quad over, Quad under) {
  Quad alpha = (Quad)wasm_i8x16_shuffle((v128_t)over, (v128_t)over, 3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15);
  switch (mode) {
  case SDL_BLENDMODE_BLEND: return times(over | 0xff000000, alpha) + times(under, ~alpha);
  case SDL_BLENDMODE_ADD: return saturated_sum(times(over & 0xffffff, alpha), under);
  case SDL_BLENDMODE_MOD: return times(over | 0xff000000, under);
  default: return saturated_sum(times(over, under), times(under, ~alpha));
  }
}

// lay_quads draws the colours on the block, except where pixels has the key. With indexed, both are bytes.
SIMD INLINE void lay_quads(SDL_BlendMode mode, bool keyed, bool indexed, const struct brush *b, const void *colors, const void *pixels,
                           struct block block) {
  Quad from_source = swizzle_of(b->from_source), from_target = swizzle_of(b->from_target), to_target = swizzle_of(b->to_target);
  Quad opaque = four_of(b->opaque), tint = four_of(b->tint), key = four_of(b->key), key_mask = four_of(b->key_mask);
  bool tinted = b->tint != 0xffffffff;
  const SDL_Color *palette = indexed ? b->source->palette->colors : NULL;
  for (int y = 0; y < block.h; y++) {
    Quad *out = (Quad *)(block.out + y * block.out_pitch);
    for (int i = 0; i < block.w / 4; i++) {
      const Uint8 *index = (const Uint8 *)pixels + 4 * i;
      Quad color = indexed ? look_up(palette, index[0], index[1], index[2], index[3]) : ((const Quad *)colors)[i];
      color = reorder(color, from_source) | opaque;
      if (tinted) color = times(color, tint);
      if (mode == SDL_BLENDMODE_BLEND && !wasm_v128_any_true((v128_t)(color & 0xff000000))) continue;
      bool hides = mode == SDL_BLENDMODE_NONE || (mode == SDL_BLENDMODE_BLEND && !wasm_v128_any_true((v128_t)(~color & 0xff000000)));
      if (!hides) color = blend(mode, color, reorder(out[i], from_target));
      color = reorder(color, to_target);
      if (keyed) {
        Quad pixel = indexed ? (Quad)wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(index)))
                             : ((const Quad *)pixels)[i];
        Quad hidden = (Quad)((pixel & key_mask) == key);
        color = (out[i] & hidden) | (color & ~hidden);
      }
      out[i] = color;
    }
    colors = (const Uint8 *)colors + block.in_pitch;
    pixels = (const Uint8 *)pixels + block.in_pitch;
  }
}

// The common cases get loops of their own.
SIMD static void lay_block(const struct brush *b, const void *colors, const void *pixels, const struct block *block) {
  if (b->mode == SDL_BLENDMODE_NONE && b->keyed) lay_quads(SDL_BLENDMODE_NONE, true, false, b, colors, pixels, *block);
  else if (b->mode == SDL_BLENDMODE_NONE) lay_quads(SDL_BLENDMODE_NONE, false, false, b, colors, pixels, *block);
  else if (b->mode == SDL_BLENDMODE_BLEND && !b->keyed) lay_quads(SDL_BLENDMODE_BLEND, false, false, b, colors, pixels, *block);
  else lay_quads(b->mode, b->keyed, false, b, colors, pixels, *block);
}

INLINE void lay(const struct brush *b, const Uint32 *colors, const Uint32 *pixels, void *out, int count) {
  lay_block(b, colors, pixels, &(struct block){out, count, 1});
}

SIMD void draw_indices(const struct brush *b, const Uint8 *indices, Uint8 *out, int count) {
  struct block row = {out, count, 1};
  if (b->keyed) lay_quads(SDL_BLENDMODE_NONE, true, true, b, indices, indices, row);
  else lay_quads(SDL_BLENDMODE_NONE, false, true, b, indices, indices, row);
}

// The last one to three pixels of each row are gathered into a span, with a quad for each row.
SIMD void draw_block(const struct brush *b, const Uint8 *in, struct block block) {
  lay_block(b, in, in, &block);
  int first = block.w & ~3, second = (first + block.w) / 2, last = block.w - 1;
  for (int top = 0; first < block.w && top < block.h; top += SPAN / 4) {
    int rows = SDL_min(block.h - top, SPAN / 4);
    Uint32 over[SPAN], under[SPAN];
    for (int y = 0; y < rows; y++) {
      const Uint32 *row = (const Uint32 *)(in + (top + y) * block.in_pitch), *out = (Uint32 *)(block.out + (top + y) * block.out_pitch);
      ((Quad *)over)[y] = (Quad){row[first], row[second], row[last], row[last]};
      ((Quad *)under)[y] = (Quad){out[first], out[second], out[last], out[last]};
    }
    lay(b, over, over, under, 4 * rows);
    for (int y = 0; y < rows; y++) {
      Uint32 *out = (Uint32 *)(block.out + (top + y) * block.out_pitch);
      out[first] = under[4 * y];
      out[second] = under[4 * y + 1];
      out[last] = under[4 * y + 2];
    }
  }
}

// lay_few goes through copies, because a quad would reach past the last one to three pixels.
static void lay_few(const struct brush *b, const Uint32 *colors, const Uint32 *pixels, Uint32 *out, int count) {
  int second = count / 2, last = count - 1;
  Uint32 few_colors[4] = {colors[0], colors[second], colors[last]};
  Uint32 few_pixels[4] = {pixels[0], pixels[second], pixels[last]};
  Uint32 few_out[4] = {out[0], out[second], out[last]};
  lay(b, few_colors, few_pixels, few_out, 4);
  out[0] = few_out[0];
  out[second] = few_out[1];
  out[last] = few_out[2];
}

// lay_narrow widens a target of fewer than 32 bits, draws on that, and writes it back.
SIMD static void lay_narrow(struct brush *b, const Uint32 *colors, const Uint32 *pixels, Uint8 *out, int count) {
  const SDL_PixelFormat *f = b->target;
  int size = f->BytesPerPixel, whole = count & ~3;
  Uint32 wide[SPAN];
  if (b->mode != SDL_BLENDMODE_NONE) {
    read_span(f, out, (struct walk){0, ONE}, count, wide);
    if (size < 3) decode(f, wide, wide, count);
  }
  // lay leaves a pixel that it skips as it is, so that must be in the order in which it writes.
  if (f->palette) {
    for (int i = 0; i < count && b->mode != SDL_BLENDMODE_NONE; i += 4) *(Quad *)(wide + i) = reorder(*(Quad *)(wide + i), swizzle_of(PALETTE_ORDER));
  }
  lay(b, colors, pixels, wide, whole);
  if (whole < count) lay_few(b, colors + whole, pixels + whole, wide + whole, count - whole);

  if (f->palette) encode_indices(b, pixels, wide, count);
  else if (size < 3) encode(f, wide, count);
  int i = 0;
  for (; size == 2 && !b->keyed && i + 8 <= count; i += 8)
    wasm_v128_store(out + 2 * i, wasm_u16x8_narrow_i32x4(wasm_v128_load(wide + i), wasm_v128_load(wide + i + 4)));
  for (; i < count; i++)
    if (!b->keyed || (pixels[i] & b->key_mask) != b->key) store_pixel(out + i * size, size, wide[i]);
}

void draw_span(struct brush *b, const Uint32 *pixels, Uint8 *out, int count) {
  Uint32 decoded[SPAN];
  const Uint32 *colors = pixels;
  if (b->source && b->source->BytesPerPixel < 3) {
    decode(b->source, pixels, decoded, count);
    colors = decoded;
  }
  bool simple = !b->keyed && b->tint == 0xffffffff && b->mode <= SDL_BLENDMODE_BLEND;
  if (simple && has_three_fields(b->target)) {
    int done = count & ~7;
    draw_to_16(b, colors, out, done);
    if (done < count) lay_narrow(b, colors + done, pixels + done, out + 2 * done, count - done);
    return;
  }
  if (b->target->BytesPerPixel < 4) return lay_narrow(b, colors, pixels, out, count);
  int whole = count & ~3;
  if (whole) lay(b, colors, pixels, out, whole);
  if (whole < count) lay_few(b, colors + whole, pixels + whole, (Uint32 *)out + whole, count - whole);
}
