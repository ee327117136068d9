/* Pixel formats and palettes. */
#ifndef SDL_pixels_h_
#define SDL_pixels_h_
#include "SDL_endian.h"
__EMTERP_BEGIN

#define SDL_ALPHA_OPAQUE 255
#define SDL_ALPHA_TRANSPARENT 0
#define SDL_BITSPERPIXEL(format) (((format) >> 8) & 0xff)
#define SDL_BYTESPERPIXEL(format) ((format) & 0xff)

typedef enum {
  SDL_PIXELFORMAT_UNKNOWN = 0,
  SDL_PIXELFORMAT_INDEX8 = 0x13000801,
  SDL_PIXELFORMAT_RGB332 = 0x14110801,
  SDL_PIXELFORMAT_RGB444 = 0x15120c02,
  SDL_PIXELFORMAT_RGB555 = 0x15130f02,
  SDL_PIXELFORMAT_BGR555 = 0x15530f02,
  SDL_PIXELFORMAT_ARGB4444 = 0x15321002,
  SDL_PIXELFORMAT_RGBA4444 = 0x15421002,
  SDL_PIXELFORMAT_ARGB1555 = 0x15331002,
  SDL_PIXELFORMAT_RGBA5551 = 0x15441002,
  SDL_PIXELFORMAT_RGB565 = 0x15151002,
  SDL_PIXELFORMAT_BGR565 = 0x15551002,
  SDL_PIXELFORMAT_RGB24 = 0x17101803,
  SDL_PIXELFORMAT_BGR24 = 0x17401803,
  SDL_PIXELFORMAT_RGB888 = 0x16161804,
  SDL_PIXELFORMAT_RGBX8888 = 0x16261804,
  SDL_PIXELFORMAT_BGR888 = 0x16561804,
  SDL_PIXELFORMAT_BGRX8888 = 0x16661804,
  SDL_PIXELFORMAT_ARGB8888 = 0x16362004,
  SDL_PIXELFORMAT_RGBA8888 = 0x16462004,
  SDL_PIXELFORMAT_ABGR8888 = 0x16762004,
  SDL_PIXELFORMAT_BGRA8888 = 0x16862004,
  SDL_PIXELFORMAT_XRGB8888 = SDL_PIXELFORMAT_RGB888,
  SDL_PIXELFORMAT_XBGR8888 = SDL_PIXELFORMAT_BGR888,
  SDL_PIXELFORMAT_RGBA32 = SDL_PIXELFORMAT_ABGR8888,
  SDL_PIXELFORMAT_ARGB32 = SDL_PIXELFORMAT_BGRA8888,
  SDL_PIXELFORMAT_BGRA32 = SDL_PIXELFORMAT_ARGB8888,
  SDL_PIXELFORMAT_ABGR32 = SDL_PIXELFORMAT_RGBA8888
} SDL_PixelFormatEnum;

typedef struct SDL_Color { Uint8 r, g, b, a; } SDL_Color;
#define SDL_Colour SDL_Color

typedef struct SDL_Palette {
  int ncolors;
  SDL_Color *colors;
  Uint32 version;
  int refcount;
} SDL_Palette;

typedef struct SDL_PixelFormat {
  Uint32 format;
  SDL_Palette *palette;
  Uint8 BitsPerPixel, BytesPerPixel, padding[2];
  Uint32 Rmask, Gmask, Bmask, Amask;
  Uint8 Rloss, Gloss, Bloss, Aloss, Rshift, Gshift, Bshift, Ashift;
} SDL_PixelFormat;

const char *SDL_GetPixelFormatName(Uint32 format);
SDL_bool SDL_PixelFormatEnumToMasks(Uint32 format, int *bits, Uint32 *r, Uint32 *g, Uint32 *b, Uint32 *a);
Uint32 SDL_MasksToPixelFormatEnum(int bits, Uint32 r, Uint32 g, Uint32 b, Uint32 a);
SDL_PixelFormat *SDL_AllocFormat(Uint32 format);
void SDL_FreeFormat(SDL_PixelFormat *format);
SDL_Palette *SDL_AllocPalette(int count);
int SDL_SetPaletteColors(SDL_Palette *palette, const SDL_Color *colors, int first, int count);
void SDL_FreePalette(SDL_Palette *palette);
Uint32 SDL_MapRGB(const SDL_PixelFormat *format, Uint8 r, Uint8 g, Uint8 b);
Uint32 SDL_MapRGBA(const SDL_PixelFormat *format, Uint8 r, Uint8 g, Uint8 b, Uint8 a);
void SDL_GetRGB(Uint32 pixel, const SDL_PixelFormat *format, Uint8 *r, Uint8 *g, Uint8 *b);
void SDL_GetRGBA(Uint32 pixel, const SDL_PixelFormat *format, Uint8 *r, Uint8 *g, Uint8 *b, Uint8 *a);

__EMTERP_END
#endif
