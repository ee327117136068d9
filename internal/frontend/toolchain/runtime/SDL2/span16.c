// Shortcuts to and from pixels of 16 bits without alpha. They work on eight pixels, with a vector for each channel.
#include "span.h"

static struct field field_of(int shift, int loss) {
  int most = 255 >> loss;
  return (struct field){shift, 1 << shift, loss, most, 255 / most, (255 % most * 1024 + most - 1) / most};
}

void load_fields(struct brush *b, const SDL_PixelFormat *f) {
  b->red = field_of(f->Rshift, f->Rloss);
  b->green = field_of(f->Gshift, f->Gloss);
  b->blue = field_of(f->Bshift, f->Bloss);
}

SIMD INLINE Halves shifted_right(Halves v, int count) { return (Halves)wasm_u16x8_shr((v128_t)v, in_loop(count)); }

SIMD INLINE Halves from_field(Halves pixels, struct field f) {
  Halves value = shifted_right(pixels, f.shift) & f.most;
  return value * f.whole + (value * f.part >> 10);
}

SIMD INLINE Halves to_field(Halves channel, struct field f) { return shifted_right(channel, f.loss) * f.unit; }

SIMD INLINE Halves blended(Halves over, Halves under, Halves alpha) {
  Halves sum = over * alpha + under * (255 - alpha);
  return (sum + 1 + (sum >> 8)) >> 8;
}

SIMD void draw_from_16(const struct brush *b, const Uint8 *pixels, Uint8 *out, int count) {
  struct field red = b->red, green = b->green, blue = b->blue;
  Quad to_target = swizzle_of(b->to_target);
  for (int i = 0; i < count; i += 8) {
    Halves p = (Halves)wasm_v128_load(pixels + 2 * i);
    v128_t low = (v128_t)(from_field(p, green) << 8 | from_field(p, blue)), high = (v128_t)(from_field(p, red) | 0xff00);
    Quad *place = (Quad *)(out + 4 * i);
    place[0] = reorder((Quad)wasm_i16x8_shuffle(low, high, 0, 8, 1, 9, 2, 10, 3, 11), to_target);
    place[1] = reorder((Quad)wasm_i16x8_shuffle(low, high, 4, 12, 5, 13, 6, 14, 7, 15), to_target);
  }
}

SIMD void draw_to_16(const struct brush *b, const Uint32 *pixels, Uint8 *out, int count) {
  struct field red = b->red, green = b->green, blue = b->blue;
  Quad from_source = swizzle_of(b->from_source), opaque = four_of(b->opaque);
  bool blends = b->mode == SDL_BLENDMODE_BLEND;
  for (int i = 0; i < count; i += 8) {
    Quad first = reorder(*(const Quad *)(pixels + i), from_source) | opaque;
    Quad second = reorder(*(const Quad *)(pixels + i + 4), from_source) | opaque;
    Halves low = (Halves)wasm_u16x8_narrow_i32x4((v128_t)(first & 0xffff), (v128_t)(second & 0xffff));
    Halves high = (Halves)wasm_u16x8_narrow_i32x4((v128_t)(first >> 16), (v128_t)(second >> 16));
    Halves r = high & 255, g = low >> 8, bl = low & 255, alpha = high >> 8;
    if (blends) {
      if (!wasm_v128_any_true((v128_t)alpha)) continue;
      Halves under = (Halves)wasm_v128_load(out + 2 * i);
      r = blended(r, from_field(under, red), alpha);
      g = blended(g, from_field(under, green), alpha);
      bl = blended(bl, from_field(under, blue), alpha);
    }
    wasm_v128_store(out + 2 * i, (v128_t)(to_field(r, red) | to_field(g, green) | to_field(bl, blue)));
  }
}
