// Pixel formats and palettes.
#include "internal.h"

#define FORMAT(name, ...) {SDL_PIXELFORMAT_##name, "SDL_PIXELFORMAT_" #name, __VA_ARGS__}

// The first format of each depth is the one for masks of zero.
static const struct layout {
  Uint32 format;
  const char *name;
  Uint32 r, g, b, a;
} layouts[] = {
    FORMAT(INDEX1MSB, 0, 0, 0, 0),
    FORMAT(INDEX1LSB, 0, 0, 0, 0),
    FORMAT(INDEX4MSB, 0, 0, 0, 0),
    FORMAT(INDEX4LSB, 0, 0, 0, 0),
    FORMAT(INDEX8, 0, 0, 0, 0),
    FORMAT(RGB332, 0xe0, 0x1c, 0x03, 0),
    FORMAT(RGB444, 0x0f00, 0x00f0, 0x000f, 0),
    FORMAT(BGR444, 0x000f, 0x00f0, 0x0f00, 0),
    FORMAT(RGB555, 0x7c00, 0x03e0, 0x001f, 0),
    FORMAT(BGR555, 0x001f, 0x03e0, 0x7c00, 0),
    FORMAT(RGB565, 0xf800, 0x07e0, 0x001f, 0),
    FORMAT(BGR565, 0x001f, 0x07e0, 0xf800, 0),
    FORMAT(ARGB4444, 0x0f00, 0x00f0, 0x000f, 0xf000),
    FORMAT(RGBA4444, 0xf000, 0x0f00, 0x00f0, 0x000f),
    FORMAT(ABGR4444, 0x000f, 0x00f0, 0x0f00, 0xf000),
    FORMAT(BGRA4444, 0x00f0, 0x0f00, 0xf000, 0x000f),
    FORMAT(ARGB1555, 0x7c00, 0x03e0, 0x001f, 0x8000),
    FORMAT(RGBA5551, 0xf800, 0x07c0, 0x003e, 0x0001),
    FORMAT(ABGR1555, 0x001f, 0x03e0, 0x7c00, 0x8000),
    FORMAT(BGRA5551, 0x003e, 0x07c0, 0xf800, 0x0001),
    FORMAT(BGR24, 0xff0000, 0xff00, 0xff, 0),
    FORMAT(RGB24, 0xff, 0xff00, 0xff0000, 0),
    FORMAT(RGB888, 0xff0000, 0xff00, 0xff, 0),
    FORMAT(BGR888, 0xff, 0xff00, 0xff0000, 0),
    FORMAT(RGBX8888, 0xff000000, 0xff0000, 0xff00, 0),
    FORMAT(BGRX8888, 0xff00, 0xff0000, 0xff000000, 0),
    FORMAT(ARGB8888, 0xff0000, 0xff00, 0xff, 0xff000000),
    FORMAT(ABGR8888, 0xff, 0xff00, 0xff0000, 0xff000000),
    FORMAT(RGBA8888, 0xff000000, 0xff0000, 0xff00, 0xff),
    FORMAT(BGRA8888, 0xff00, 0xff0000, 0xff000000, 0xff),
};

#define EACH_LAYOUT(l) for (const struct layout *l = layouts; l < layouts + SDL_arraysize(layouts); l++)

static int depth_of(Uint32 format) { return SDL_BYTESPERPIXEL(format) == 4 ? 32 : SDL_BITSPERPIXEL(format); }

const char *SDL_GetPixelFormatName(Uint32 format) {
  EACH_LAYOUT(l) if (l->format == format) return l->name;
  static const struct layout without_layouts[] = {FORMAT(YV12), FORMAT(IYUV), FORMAT(YUY2), FORMAT(UYVY),
                                                  FORMAT(YVYU), FORMAT(NV12), FORMAT(NV21), FORMAT(ARGB2101010)};
  for (size_t i = 0; i < SDL_arraysize(without_layouts); i++)
    if (without_layouts[i].format == format) return without_layouts[i].name;
  return "SDL_PIXELFORMAT_UNKNOWN";
}

SDL_bool SDL_PixelFormatEnumToMasks(Uint32 format, int *bits, Uint32 *r, Uint32 *g, Uint32 *b, Uint32 *a) {
  EACH_LAYOUT(l) if (l->format == format) return *bits = depth_of(format), *r = l->r, *g = l->g, *b = l->b, *a = l->a, SDL_TRUE;
  return SDL_SetError("Unknown pixel format"), SDL_FALSE;
}

Uint32 SDL_MasksToPixelFormatEnum(int bits, Uint32 r, Uint32 g, Uint32 b, Uint32 a) {
  EACH_LAYOUT(l) {
    int depth = depth_of(l->format);
    bool same_depth = depth == bits || (depth + bits == 15 + 16 && abs(depth - bits) == 1);
    // SDL tells the two formats of 24 bits apart by their red alone.
    bool same_masks = l->r == r && (bits == 24 || (l->g == g && l->b == b && l->a == a));
    if (r && bits >= 8 ? same_depth && same_masks : depth == bits) return l->format;
  }
  return SDL_PIXELFORMAT_UNKNOWN;
}

static void describe(Uint32 mask, Uint8 *shift, Uint8 *loss) {
  *shift = mask ? __builtin_ctz(mask) : 0;
  *loss = 8 - __builtin_popcount(mask);
}

SDL_PixelFormat *SDL_AllocFormat(Uint32 format) {
  SDL_PixelFormat f = {.format = format, .BitsPerPixel = depth_of(format), .BytesPerPixel = (depth_of(format) + 7) / 8, .refcount = 1};
  if (!SDL_PixelFormatEnumToMasks(format, &(int){0}, &f.Rmask, &f.Gmask, &f.Bmask, &f.Amask)) return NULL;
  describe(f.Rmask, &f.Rshift, &f.Rloss);
  describe(f.Gmask, &f.Gshift, &f.Gloss);
  describe(f.Bmask, &f.Bshift, &f.Bloss);
  describe(f.Amask, &f.Ashift, &f.Aloss);
  SDL_PixelFormat *made = malloc(sizeof f);
  if (made) *made = f;
  else SDL_OutOfMemory();
  return made;
}

void SDL_FreeFormat(SDL_PixelFormat *format) {
  if (!format || --format->refcount > 0) return;
  SDL_FreePalette(format->palette);
  free(format);
}

int SDL_SetPixelFormatPalette(SDL_PixelFormat *format, SDL_Palette *palette) {
  REQUIRE(format, -1);
  if (palette && (format->BitsPerPixel > 8 || palette->ncolors > 1 << format->BitsPerPixel))
    return SDL_SetError("The palette does not suit the format");
  if (palette) palette->refcount++;
  SDL_FreePalette(format->palette);
  format->palette = palette;
  return 0;
}

// Every palette has room for any byte as an index.
SDL_Palette *SDL_AllocPalette(int count) {
  REQUIRE(count >= 1 && count <= 65536, NULL);
  SDL_Palette *palette = calloc(1, sizeof *palette + SDL_max(count, 256) * sizeof(SDL_Color));
  if (palette) *palette = (SDL_Palette){count, memset(palette + 1, 255, count * sizeof(SDL_Color)), 1, 1};
  else SDL_OutOfMemory();
  return palette;
}

void SDL_FreePalette(SDL_Palette *palette) {
  if (palette && --palette->refcount == 0) free(palette);
}

int SDL_SetPaletteColors(SDL_Palette *palette, const SDL_Color *colors, int first, int count) {
  REQUIRE(palette && colors, -1);
  if (first < 0 || count < 0 || first > palette->ncolors) return SDL_InvalidParamError("first");
  int room = palette->ncolors - first;
  memmove(palette->colors + first, colors, SDL_min(count, room) * sizeof *colors);
  palette->version++;
  return count > room ? SDL_InvalidParamError("count") : 0;
}

Uint32 nearest_color(const SDL_Palette *palette, Uint32 color) {
  SDL_Color want = to_color(color);
  int best = 0, least = INT32_MAX;
  for (int i = 0; i < palette->ncolors && least; i++) {
    SDL_Color c = palette->colors[i];
    int r = c.r - want.r, g = c.g - want.g, b = c.b - want.b, a = c.a - want.a, distance = r * r + g * g + b * b + a * a;
    if (distance < least) best = i, least = distance;
  }
  return best;
}

bool palette_has_alpha(const SDL_Palette *palette) {
  for (int i = 0; i < palette->ncolors; i++) {
    Uint8 alpha = palette->colors[i].a;
    if (alpha != palette->colors[0].a || (alpha != 0 && alpha != 255)) return true;
  }
  return false;
}

Uint32 SDL_MapRGBA(const SDL_PixelFormat *format, Uint8 r, Uint8 g, Uint8 b, Uint8 a) { return pack(format, argb(a, r, g, b)); }
Uint32 SDL_MapRGB(const SDL_PixelFormat *format, Uint8 r, Uint8 g, Uint8 b) { return SDL_MapRGBA(format, r, g, b, 255); }

void SDL_GetRGBA(Uint32 pixel, const SDL_PixelFormat *format, Uint8 *r, Uint8 *g, Uint8 *b, Uint8 *a) {
  SDL_Color c = to_color(unpack(format, pixel));
  *r = c.r, *g = c.g, *b = c.b, *a = c.a;
}

void SDL_GetRGB(Uint32 pixel, const SDL_PixelFormat *format, Uint8 *r, Uint8 *g, Uint8 *b) {
  SDL_GetRGBA(pixel, format, r, g, b, &(Uint8){0});
}

void SDL_CalculateGammaRamp(float gamma, Uint16 *ramp) {
  REQUIRE(gamma >= 0 && ramp, (void)0);
  for (int i = 0; i < 256; i++) {
    if (gamma == 0 || gamma == 1) ramp[i] = gamma * i * 0x101;
    else ramp[i] = pow(i / 256.0, 1 / gamma) * 65535 + 0.5;
  }
}
