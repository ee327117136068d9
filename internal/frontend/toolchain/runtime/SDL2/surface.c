// Surfaces: making, converting, and cutting blits to size.
#include "internal.h"

bool check_pixels(const void *pixels, int pitch, int row_size, int rows) {
  if (!row_size || !rows) return true;
  REQUIRE(pixels, false);
  Uint64 end = (uintptr_t)pixels + (Uint64)pitch * (rows - 1) + row_size;
  if (pitch <= 0 || (rows > 1 && pitch < row_size) || end > (Uint64)__builtin_wasm_memory_size(0) << 16)
    return SDL_InvalidParamError("pitch"), false;
  return true;
}

bool check_blend_mode(SDL_BlendMode mode) {
  return ((unsigned)mode <= SDL_BLENDMODE_MUL && !(mode & (mode - 1))) || (SDL_Unsupported(), false);
}

// without_pixels makes all of a surface but its pixels.
static SDL_Surface *without_pixels(int w, int h, Uint32 format) {
  if (w < 0 || h < 0 || w > MAX_IMAGE_SIDE || h > MAX_IMAGE_SIDE)
    return SDL_SetError("An image cannot be %dx%d: its sides are limited to %d", w, h, MAX_IMAGE_SIDE), NULL;
  SDL_PixelFormat *f = SDL_AllocFormat(format);
  if (!f) return NULL;
  SDL_Surface *s = malloc(sizeof *s);
  if (!s) return SDL_FreeFormat(f), SDL_OutOfMemory(), NULL;
  *s = (SDL_Surface){.format = f, .w = w, .h = h, .pitch = (w * f->BytesPerPixel + 3) & ~3, .clip_rect = {0, 0, w, h}, .refcount = 1,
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

int SDL_SetSurfaceRLE(SDL_Surface *surface, int enable) {
  REQUIRE(surface, -1);
  return 0;
}

int SDL_SetSurfacePalette(SDL_Surface *surface, SDL_Palette *palette) {
  REQUIRE(surface && palette && surface->format->palette, -1);
  palette->refcount++;
  SDL_FreePalette(surface->format->palette);
  return surface->format->palette = palette, 0;
}

int SDL_SetColorKey(SDL_Surface *surface, int enable, Uint32 key) {
  REQUIRE(surface, -1);
  return surface->keyed_ = enable != 0, surface->key_ = key, 0;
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
  return SDL_IntersectRect(rect ? rect : &all, &all, &surface->clip_rect);
}

void SDL_GetClipRect(SDL_Surface *surface, SDL_Rect *rect) {
  if (surface) PUT(rect, surface->clip_rect);
}

int SDL_FillRects(SDL_Surface *surface, const SDL_Rect *rects, int count, Uint32 pixel) {
  REQUIRE(surface && rects, -1);
  for (int i = 0; i < count; i++)
    if (SDL_FillRect(surface, rects + i, pixel)) return -1;
  return 0;
}

// convert copies every pixel as it is, to a surface of the same size.
static void convert(SDL_Surface source, SDL_Surface *target) {
  source.blend_ = SDL_BLENDMODE_NONE, source.keyed_ = SDL_FALSE, source.tint_ = to_color(0xffffffff);
  blit(&source, bounds(&source), target, bounds(target), SDL_FLIP_NONE);
}

// clear_keyed makes the target's pixels transparent where the source has its key.
static void clear_keyed(const SDL_Surface *source, SDL_Surface *target) {
  const SDL_PixelFormat *from = source->format, *to = target->format;
  Uint32 mask = from->palette ? 0xff : from->Rmask | from->Gmask | from->Bmask;
  for (int y = 0; y < source->h; y++) {
    for (int x = 0; x < source->w; x++) {
      Uint8 *p = pixel_at(target, x, y);
      if (!((load_pixel(pixel_at(source, x, y), from->BytesPerPixel) ^ source->key_) & mask))
        store_pixel(p, to->BytesPerPixel, load_pixel(p, to->BytesPerPixel) & ~to->Amask);
    }
  }
}

SDL_Surface *SDL_ConvertSurface(SDL_Surface *surface, const SDL_PixelFormat *format, Uint32 flags) {
  REQUIRE(surface && format, NULL);
  if (!check_surface(surface)) return NULL;
  SDL_Surface *made = SDL_CreateRGBSurfaceWithFormat(0, surface->w, surface->h, 0, format->format);
  if (!made) return NULL;
  if (format->palette) SDL_SetPaletteColors(made->format->palette, format->palette->colors, 0, format->palette->ncolors);
  convert(*surface, made);
  made->tint_ = surface->tint_, made->clip_rect = surface->clip_rect;
  bool blends = (format->Amask && (surface->format->Amask || surface->keyed_)) || surface->tint_.a < 255;
  made->blend_ = blends ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE;
  if (surface->keyed_ && format->Amask) clear_keyed(surface, made);
  else if (surface->keyed_) SDL_SetColorKey(made, 1, pack(format, unpack(surface->format, surface->key_)));
  return made;
}

SDL_Surface *SDL_DuplicateSurface(SDL_Surface *surface) { return SDL_ConvertSurface(surface, surface ? surface->format : NULL, 0); }

SDL_Surface *SDL_ConvertSurfaceFormat(SDL_Surface *surface, Uint32 format, Uint32 flags) {
  SDL_PixelFormat *f = SDL_AllocFormat(format);
  SDL_Surface *made = f ? SDL_ConvertSurface(surface, f, flags) : NULL;
  SDL_FreeFormat(f);
  return made;
}

int SDL_ConvertPixels(int w, int h, Uint32 from_format, const void *from, int from_pitch, Uint32 to_format, void *to, int to_pitch) {
  REQUIRE(from && to, -1);
  SDL_Surface *source = SDL_CreateRGBSurfaceWithFormatFrom((void *)from, w, h, 0, from_pitch, from_format);
  SDL_Surface *target = source ? SDL_CreateRGBSurfaceWithFormatFrom(to, w, h, 0, to_pitch, to_format) : NULL;
  if (target) convert(*source, target);
  SDL_FreeSurface(source);
  SDL_FreeSurface(target);
  return target ? 0 : -1;
}

// blit_between draws the part of whole that the source has, on the matching part of place.
static int blit_between(SDL_Surface *source, SDL_Rect whole, SDL_Surface *target, SDL_Rect place, SDL_Rect *drawn) {
  SDL_Rect all = bounds(source), from, to = {place.x, place.y, 0, 0};
  if (SDL_IntersectRect(&whole, &all, &from)) {
    if (!check_surface(source) || !check_surface(target)) return -1;
    double scale_x = (double)place.w / whole.w, scale_y = (double)place.h / whole.h;
    to = (SDL_Rect){coordinate(round(place.x + ((double)from.x - whole.x) * scale_x)),
                    coordinate(round(place.y + ((double)from.y - whole.y) * scale_y)),
                    coordinate(round(from.w * scale_x)), coordinate(round(from.h * scale_y))};
    blit(source, from, target, to, SDL_FLIP_NONE);
  }
  if (drawn && !SDL_IntersectRect(&to, &target->clip_rect, drawn)) drawn->w = drawn->h = 0;
  return 0;
}

int SDL_UpperBlit(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) {
  REQUIRE(source && target, -1);
  SDL_Rect whole = from ? *from : bounds(source);
  return blit_between(source, whole, target, (SDL_Rect){to ? to->x : 0, to ? to->y : 0, whole.w, whole.h}, to);
}

int SDL_UpperBlitScaled(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) {
  REQUIRE(source && target, -1);
  return blit_between(source, from ? *from : bounds(source), target, to ? *to : bounds(target), to);
}
