// Surfaces: making them, and their settings.
#include "internal.h"

bool check_pixels(const void *pixels, int pitch, int row_size, int rows) {
  if (!row_size || !rows) return true;
  REQUIRE(pixels, false);
  Uint64 end = (uintptr_t)pixels + (Uint64)pitch * (rows - 1) + row_size;
  if (pitch <= 0 || (rows > 1 && pitch < row_size) || end > (Uint64)__builtin_wasm_memory_size(0) << 16)
    return SDL_InvalidParamError("pitch"), false;
  return true;
}

// without_pixels makes all of a surface but its pixels.
static SDL_Surface *without_pixels(int w, int h, Uint32 format) {
  if (w < 0 || h < 0 || w > MAX_IMAGE_SIDE || h > MAX_IMAGE_SIDE)
    return SDL_SetError("An image cannot be %dx%d: its sides are limited to %d", w, h, MAX_IMAGE_SIDE), NULL;
  SDL_PixelFormat *f = SDL_AllocFormat(format);
  if (!f) return NULL;
  bool indexed = SDL_ISPIXELFORMAT_INDEXED(format);
  if (indexed) f->palette = SDL_AllocPalette(1 << f->BitsPerPixel);
  SDL_Surface *s = indexed && !f->palette ? NULL : malloc(sizeof *s);
  if (!s) {
    SDL_FreeFormat(f);
    SDL_OutOfMemory();
    return NULL;
  }
  // A bitmap is black on white.
  if (f->BitsPerPixel == 1) f->palette->colors[1] = to_color(0xff000000);
  *s = (SDL_Surface){.format = f, .w = w, .h = h, .pitch = (bytes_in_row(f, w) + 3) & ~3, .clip_rect = {0, 0, w, h}, .refcount = 1,
                     .blend_ = f->Amask ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE, .tint_ = {255, 255, 255, 255}};
  return s;
}

SDL_Surface *SDL_CreateRGBSurfaceWithFormat(Uint32 flags, int w, int h, int bits, Uint32 format) {
  SDL_Surface *s = without_pixels(w, h, format);
  if (s && w && h && !(s->pixels = calloc(h, s->pitch))) return SDL_FreeSurface(s), SDL_OutOfMemory(), NULL;
  return s;
}

SDL_Surface *SDL_CreateRGBSurfaceWithFormatFrom(void *pixels, int w, int h, int bits, int pitch, Uint32 format) {
  SDL_Surface *s = without_pixels(w, h, format);
  if (!s) return NULL;
  s->flags = SDL_PREALLOC, s->pixels = pixels, s->pitch = pitch;
  // A program may attach the pixels later.
  if (pixels && !check_surface(s)) return SDL_FreeSurface(s), NULL;
  return s;
}

SDL_Surface *SDL_CreateRGBSurface(Uint32 flags, int w, int h, int bits, Uint32 r, Uint32 g, Uint32 b, Uint32 a) {
  return SDL_CreateRGBSurfaceWithFormat(flags, w, h, bits, SDL_MasksToPixelFormatEnum(bits, r, g, b, a));
}

SDL_Surface *SDL_CreateRGBSurfaceFrom(void *pixels, int w, int h, int bits, int pitch, Uint32 r, Uint32 g, Uint32 b, Uint32 a) {
  return SDL_CreateRGBSurfaceWithFormatFrom(pixels, w, h, bits, pitch, SDL_MasksToPixelFormatEnum(bits, r, g, b, a));
}

void SDL_FreeSurface(SDL_Surface *surface) {
  if (!surface || surface->flags & SDL_DONTFREE || --surface->refcount > 0) return;
  if (!(surface->flags & SDL_PREALLOC)) free(surface->pixels);
  SDL_FreeFormat(surface->format);
  free(surface);
}

int SDL_LockSurface(SDL_Surface *surface) {
  REQUIRE(surface, -1);
  return surface->locked++, 0;
}

void SDL_UnlockSurface(SDL_Surface *surface) {
  if (surface && surface->locked) surface->locked--;
}

// The wish for run-length encoding is remembered, and changes nothing.
int SDL_SetSurfaceRLE(SDL_Surface *surface, int enable) {
  REQUIRE(surface, -1);
  surface->rle_ = enable != 0;
  return 0;
}

SDL_bool SDL_HasSurfaceRLE(SDL_Surface *surface) { return surface && surface->rle_; }

int SDL_SetSurfacePalette(SDL_Surface *surface, SDL_Palette *palette) {
  REQUIRE(surface, -1);
  // SDL accepts a palette for any surface, and draws with it only if that is indexed.
  if (!SDL_ISPIXELFORMAT_INDEXED(surface->format->format)) return 0;
  REQUIRE(palette, -1);
  return SDL_SetPixelFormatPalette(surface->format, palette);
}

int SDL_SetColorKey(SDL_Surface *surface, int enable, Uint32 key) {
  REQUIRE(surface, -1);
  const SDL_Palette *palette = surface->format->palette;
  if (palette && key >= (Uint32)palette->ncolors) return SDL_InvalidParamError("key");
  if (enable & SDL_RLEACCEL) surface->rle_ = SDL_TRUE;
  surface->keyed_ = enable != 0;
  surface->key_ = key;
  return 0;
}

SDL_bool SDL_HasColorKey(SDL_Surface *surface) { return surface && surface->keyed_; }

int SDL_GetColorKey(SDL_Surface *surface, Uint32 *key) {
  if (!SDL_HasColorKey(surface)) return SDL_SetError("The surface has no color key");
  return PUT(key, surface->key_), 0;
}

int SDL_SetSurfaceColorMod(SDL_Surface *surface, Uint8 r, Uint8 g, Uint8 b) {
  REQUIRE(surface, -1);
  return surface->tint_ = (SDL_Color){r, g, b, surface->tint_.a}, 0;
}

int SDL_GetSurfaceColorMod(SDL_Surface *surface, Uint8 *r, Uint8 *g, Uint8 *b) {
  REQUIRE(surface, -1);
  return PUT(r, surface->tint_.r), PUT(g, surface->tint_.g), PUT(b, surface->tint_.b), 0;
}

int SDL_SetSurfaceAlphaMod(SDL_Surface *surface, Uint8 alpha) {
  REQUIRE(surface, -1);
  return surface->tint_.a = alpha, 0;
}

int SDL_GetSurfaceAlphaMod(SDL_Surface *surface, Uint8 *alpha) {
  REQUIRE(surface, -1);
  return PUT(alpha, surface->tint_.a), 0;
}

int SDL_SetSurfaceBlendMode(SDL_Surface *surface, SDL_BlendMode mode) {
  REQUIRE(surface, -1);
  return check_blend_mode(mode) ? (surface->blend_ = mode, 0) : -1;
}

int SDL_GetSurfaceBlendMode(SDL_Surface *surface, SDL_BlendMode *mode) {
  REQUIRE(surface, -1);
  return PUT(mode, surface->blend_), 0;
}

SDL_bool SDL_SetClipRect(SDL_Surface *surface, const SDL_Rect *rect) {
  REQUIRE(surface, SDL_FALSE);
  SDL_Rect all = bounds(surface);
  if (rect) return SDL_IntersectRect(rect, &all, &surface->clip_rect);
  surface->clip_rect = all;
  return SDL_TRUE;
}

void SDL_GetClipRect(SDL_Surface *surface, SDL_Rect *rect) {
  if (surface) PUT(rect, surface->clip_rect);
}
