/* Images in memory. */
#ifndef SDL_surface_h_
#define SDL_surface_h_
#include "SDL_blendmode.h"
#include "SDL_pixels.h"
#include "SDL_rect.h"
#include "SDL_rwops.h"
__EMTERP_BEGIN

#define SDL_SWSURFACE 0
#define SDL_PREALLOC 1
#define SDL_RLEACCEL 2
#define SDL_DONTFREE 4
#define SDL_SIMD_ALIGNED 8
#define SDL_MUSTLOCK(surface) ((void)(surface), 0)

typedef struct SDL_Surface {
  Uint32 flags;
  SDL_PixelFormat *format;
  int w, h, pitch;
  void *pixels, *userdata;
  int locked;
  SDL_Rect clip_rect;
  int refcount;
  /* The rest is private: how the surface is drawn onto others. */
  SDL_BlendMode blend_;
  SDL_Color tint_;
  SDL_bool keyed_, rle_;
  Uint32 key_;
} SDL_Surface;

SDL_Surface *SDL_CreateRGBSurface(Uint32 flags, int w, int h, int bits, Uint32 r, Uint32 g, Uint32 b, Uint32 a);
SDL_Surface *SDL_CreateRGBSurfaceWithFormat(Uint32 flags, int w, int h, int bits, Uint32 format);
SDL_Surface *SDL_CreateRGBSurfaceFrom(void *pixels, int w, int h, int bits, int pitch, Uint32 r, Uint32 g, Uint32 b, Uint32 a);
SDL_Surface *SDL_CreateRGBSurfaceWithFormatFrom(void *pixels, int w, int h, int bits, int pitch, Uint32 format);
void SDL_FreeSurface(SDL_Surface *surface);
int SDL_LockSurface(SDL_Surface *surface);
void SDL_UnlockSurface(SDL_Surface *surface);
int SDL_SetSurfaceRLE(SDL_Surface *surface, int enable);
SDL_bool SDL_HasSurfaceRLE(SDL_Surface *surface);
int SDL_SetSurfacePalette(SDL_Surface *surface, SDL_Palette *palette);
int SDL_SetColorKey(SDL_Surface *surface, int enable, Uint32 key);
int SDL_GetColorKey(SDL_Surface *surface, Uint32 *key);
SDL_bool SDL_HasColorKey(SDL_Surface *surface);
int SDL_SetSurfaceColorMod(SDL_Surface *surface, Uint8 r, Uint8 g, Uint8 b);
int SDL_GetSurfaceColorMod(SDL_Surface *surface, Uint8 *r, Uint8 *g, Uint8 *b);
int SDL_SetSurfaceAlphaMod(SDL_Surface *surface, Uint8 alpha);
int SDL_GetSurfaceAlphaMod(SDL_Surface *surface, Uint8 *alpha);
int SDL_SetSurfaceBlendMode(SDL_Surface *surface, SDL_BlendMode mode);
int SDL_GetSurfaceBlendMode(SDL_Surface *surface, SDL_BlendMode *mode);
SDL_bool SDL_SetClipRect(SDL_Surface *surface, const SDL_Rect *rect);
void SDL_GetClipRect(SDL_Surface *surface, SDL_Rect *rect);

SDL_Surface *SDL_DuplicateSurface(SDL_Surface *surface);
SDL_Surface *SDL_ConvertSurface(SDL_Surface *surface, const SDL_PixelFormat *format, Uint32 flags);
SDL_Surface *SDL_ConvertSurfaceFormat(SDL_Surface *surface, Uint32 format, Uint32 flags);
int SDL_ConvertPixels(int w, int h, Uint32 from_format, const void *from, int from_pitch, Uint32 to_format, void *to, int to_pitch);
int SDL_PremultiplyAlpha(int w, int h, Uint32 from_format, const void *from, int from_pitch, Uint32 to_format, void *to, int to_pitch);
int SDL_FillRect(SDL_Surface *surface, const SDL_Rect *rect, Uint32 pixel);
int SDL_FillRects(SDL_Surface *surface, const SDL_Rect *rects, int count, Uint32 pixel);
int SDL_UpperBlit(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, SDL_Rect *to);
int SDL_UpperBlitScaled(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, SDL_Rect *to);
int SDL_LowerBlit(SDL_Surface *source, SDL_Rect *from, SDL_Surface *target, SDL_Rect *to);
int SDL_LowerBlitScaled(SDL_Surface *source, SDL_Rect *from, SDL_Surface *target, SDL_Rect *to);
int SDL_SoftStretch(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, const SDL_Rect *to);
int SDL_SoftStretchLinear(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, const SDL_Rect *to);
#define SDL_BlitSurface SDL_UpperBlit
#define SDL_BlitScaled SDL_UpperBlitScaled

typedef enum {
  SDL_YUV_CONVERSION_JPEG, SDL_YUV_CONVERSION_BT601, SDL_YUV_CONVERSION_BT709, SDL_YUV_CONVERSION_AUTOMATIC
} SDL_YUV_CONVERSION_MODE;

void SDL_SetYUVConversionMode(SDL_YUV_CONVERSION_MODE mode);
SDL_YUV_CONVERSION_MODE SDL_GetYUVConversionMode(void);
SDL_YUV_CONVERSION_MODE SDL_GetYUVConversionModeForResolution(int w, int h);

SDL_Surface *SDL_LoadBMP_RW(SDL_RWops *stream, int close);
int SDL_SaveBMP_RW(SDL_Surface *surface, SDL_RWops *stream, int close);
#define SDL_LoadBMP(path) SDL_LoadBMP_RW(SDL_RWFromFile(path, "rb"), 1)
#define SDL_SaveBMP(surface, path) SDL_SaveBMP_RW(surface, SDL_RWFromFile(path, "wb"), 1)

__EMTERP_END
#endif
