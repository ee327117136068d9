/* Images in memory. */
#ifndef SDL_surface_h_
#define SDL_surface_h_
#define SDL_pixels_h_
#define SDL_rect_h_
#include "SDL_rwops.h"
__EMTERP_BEGIN

#define SDL_ALPHA_OPAQUE 255
#define SDL_ALPHA_TRANSPARENT 0

#define SDL_SWSURFACE 0x0
#define SDL_HWSURFACE 0x1
#define SDL_ASYNCBLIT 0x4
#define SDL_HWACCEL 0x100
#define SDL_SRCCOLORKEY 0x1000
#define SDL_RLEACCELOK 0x2000
#define SDL_RLEACCEL 0x4000
#define SDL_SRCALPHA 0x10000
#define SDL_PREALLOC 0x1000000
#define SDL_MUSTLOCK(surface) ((surface)->offset != 0)

typedef struct SDL_Rect {
  Sint16 x, y;
  Uint16 w, h;
} SDL_Rect;

typedef struct SDL_Color { Uint8 r, g, b, unused; } SDL_Color;
#define SDL_Colour SDL_Color

typedef struct SDL_Palette {
  int ncolors;
  SDL_Color *colors;
} SDL_Palette;

typedef struct SDL_PixelFormat {
  SDL_Palette *palette;
  Uint8 BitsPerPixel, BytesPerPixel;
  Uint8 Rloss, Gloss, Bloss, Aloss, Rshift, Gshift, Bshift, Ashift;
  Uint32 Rmask, Gmask, Bmask, Amask;
  Uint32 colorkey;
  Uint8 alpha;
} SDL_PixelFormat;

typedef struct SDL_Surface {
  Uint32 flags;
  SDL_PixelFormat *format;
  int w, h;
  Uint16 pitch;
  void *pixels;
  int offset;
  struct private_hwdata *hwdata;
  SDL_Rect clip_rect;
  Uint32 unused1, locked;
  struct SDL_BlitMap *map;
  unsigned format_version;
  int refcount;
} SDL_Surface;

Uint32 SDL_MapRGB(const SDL_PixelFormat *format, Uint8 r, Uint8 g, Uint8 b) __SDL1(MapRGB);
Uint32 SDL_MapRGBA(const SDL_PixelFormat *format, Uint8 r, Uint8 g, Uint8 b, Uint8 a) __SDL1(MapRGBA);
void SDL_GetRGB(Uint32 pixel, const SDL_PixelFormat *format, Uint8 *r, Uint8 *g, Uint8 *b) __SDL1(GetRGB);
void SDL_GetRGBA(Uint32 pixel, const SDL_PixelFormat *format, Uint8 *r, Uint8 *g, Uint8 *b, Uint8 *a) __SDL1(GetRGBA);

SDL_Surface *SDL_CreateRGBSurface(Uint32 flags, int w, int h, int bits, Uint32 r, Uint32 g, Uint32 b, Uint32 a) __SDL1(CreateRGBSurface);
SDL_Surface *SDL_CreateRGBSurfaceFrom(void *pixels, int w, int h, int bits, int pitch, Uint32 r, Uint32 g, Uint32 b, Uint32 a)
    __SDL1(CreateRGBSurfaceFrom);
#define SDL_AllocSurface SDL_CreateRGBSurface
void SDL_FreeSurface(SDL_Surface *surface) __SDL1(FreeSurface);
int SDL_LockSurface(SDL_Surface *surface) __SDL1(LockSurface);
void SDL_UnlockSurface(SDL_Surface *surface) __SDL1(UnlockSurface);
int SDL_SetColorKey(SDL_Surface *surface, Uint32 flags, Uint32 key) __SDL1(SetColorKey);
int SDL_SetAlpha(SDL_Surface *surface, Uint32 flags, Uint8 alpha);
SDL_bool SDL_SetClipRect(SDL_Surface *surface, const SDL_Rect *rect) __SDL1(SetClipRect);
void SDL_GetClipRect(SDL_Surface *surface, SDL_Rect *rect) __SDL1(GetClipRect);
SDL_Surface *SDL_ConvertSurface(SDL_Surface *surface, SDL_PixelFormat *format, Uint32 flags) __SDL1(ConvertSurface);

int SDL_FillRect(SDL_Surface *surface, SDL_Rect *rect, Uint32 pixel) __SDL1(FillRect);
int SDL_UpperBlit(SDL_Surface *source, SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) __SDL1(UpperBlit);
int SDL_LowerBlit(SDL_Surface *source, SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) __SDL1(LowerBlit);
int SDL_SoftStretch(SDL_Surface *source, SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) __SDL1(SoftStretch);
#define SDL_BlitSurface SDL_UpperBlit

SDL_Surface *SDL_LoadBMP_RW(SDL_RWops *stream, int close) __SDL1(LoadBMP_RW);
int SDL_SaveBMP_RW(SDL_Surface *surface, SDL_RWops *stream, int close) __SDL1(SaveBMP_RW);
#define SDL_LoadBMP(path) SDL_LoadBMP_RW(SDL_RWFromFile(path, "rb"), 1)
#define SDL_SaveBMP(surface, path) SDL_SaveBMP_RW(surface, SDL_RWFromFile(path, "wb"), 1)

__EMTERP_END
#endif
