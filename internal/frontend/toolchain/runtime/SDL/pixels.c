// Pixel formats and colours.
#include "internal.h"

static void describe_mask(Uint32 mask, Uint8 *shift, Uint8 *loss) {
  *shift = mask ? __builtin_ctz(mask) : 0;
  *loss = 8 - SDL_min(__builtin_popcount(mask), 8);
}

SDL_PixelFormat format_of(int bits, Uint32 r, Uint32 g, Uint32 b, Uint32 a) {
  if (!(r | g | b)) {
    int used = bits > 8 ? SDL_min(bits, 24) : 0;
    int red_bits = used / 3, green_bits = used - 2 * red_bits;
    b = (1u << red_bits) - 1;
    g = ((1u << green_bits) - 1) << red_bits;
    r = b << (red_bits + green_bits);
    a = 0;
  }
  SDL_PixelFormat f = {.BitsPerPixel = bits, .BytesPerPixel = (bits + 7) / 8, .Rmask = r, .Gmask = g, .Bmask = b, .Amask = a, .alpha = 255};
  describe_mask(r, &f.Rshift, &f.Rloss);
  describe_mask(g, &f.Gshift, &f.Gloss);
  describe_mask(b, &f.Bshift, &f.Bloss);
  describe_mask(a, &f.Ashift, &f.Aloss);
  return f;
}

Uint8 nearest_color(const SDL_Palette *palette, SDL_Color color) {
  int best = 0, least = INT32_MAX;
  for (int i = 0; i < palette->ncolors && least; i++) {
    SDL_Color c = palette->colors[i];
    int r = c.r - color.r, g = c.g - color.g, b = c.b - color.b;
    int distance = r * r + g * g + b * b;
    if (distance < least) {
      best = i;
      least = distance;
    }
  }
  return best;
}

// widen repeats a channel's bits until they fill a byte.
static Uint8 widen(Uint32 pixel, Uint32 mask, int shift, int loss) {
  if (!mask) return 0;
  Uint8 value = (pixel & mask) >> shift << loss;
  for (int bits = 8 - loss; bits < 8; bits *= 2) value |= value >> bits;
  return value;
}

void fill_color_cube(SDL_Color *colors) {
  for (int i = 0; i < 256; i++) colors[i] = (SDL_Color){widen(i, 0xe0, 5, 5), widen(i, 0x1c, 2, 5), widen(i, 0x03, 0, 6)};
}

Uint32 SDL_MapRGBA(const SDL_PixelFormat *f, Uint8 r, Uint8 g, Uint8 b, Uint8 a) {
  if (f->palette) return nearest_color(f->palette, (SDL_Color){r, g, b});
  return (Uint32)(r >> f->Rloss) << f->Rshift | (Uint32)(g >> f->Gloss) << f->Gshift | (Uint32)(b >> f->Bloss) << f->Bshift |
         ((Uint32)(a >> f->Aloss) << f->Ashift & f->Amask);
}

Uint32 SDL_MapRGB(const SDL_PixelFormat *f, Uint8 r, Uint8 g, Uint8 b) { return SDL_MapRGBA(f, r, g, b, SDL_ALPHA_OPAQUE); }

void SDL_GetRGB(Uint32 pixel, const SDL_PixelFormat *f, Uint8 *r, Uint8 *g, Uint8 *b) {
  if (f->palette) {
    SDL_Color color = f->palette->colors[pixel & 0xff];
    *r = color.r;
    *g = color.g;
    *b = color.b;
    return;
  }
  *r = widen(pixel, f->Rmask, f->Rshift, f->Rloss);
  *g = widen(pixel, f->Gmask, f->Gshift, f->Gloss);
  *b = widen(pixel, f->Bmask, f->Bshift, f->Bloss);
}

void SDL_GetRGBA(Uint32 pixel, const SDL_PixelFormat *f, Uint8 *r, Uint8 *g, Uint8 *b, Uint8 *a) {
  SDL_GetRGB(pixel, f, r, g, b);
  *a = f->Amask ? widen(pixel, f->Amask, f->Ashift, f->Aloss) : SDL_ALPHA_OPAQUE;
}
