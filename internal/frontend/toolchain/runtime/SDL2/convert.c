// Converting surfaces and pixels to another format.
#include "yuv.h"

static void convert(const SDL_Surface *source, SDL_Surface *target) {
  SDL_Surface plain = as_stored(source);
  blit(&plain, bounds(source), target, bounds(target), SDL_FLIP_NONE);
}

// convert_palette_to_alpha makes the key transparent, and a palette without alpha opaque.
static void convert_palette_to_alpha(const SDL_Surface *source, SDL_Surface *target) {
  const SDL_Palette *palette = source->format->palette;
  bool opaque = !palette_has_alpha(palette);
  SDL_Color colors[256] = {0};
  for (int i = 0; i < SDL_min(palette->ncolors, 256); i++) {
    colors[i] = palette->colors[i];
    if (opaque) colors[i].a = 255;
    if (source->keyed_ && source->key_ == (Uint32)i) colors[i].a = 0;
  }
  SDL_PixelFormat format = *source->format;
  format.palette = &(SDL_Palette){256, colors};
  SDL_Surface view = *source;
  view.format = &format;
  convert(&view, target);
}

// converted_key is what becomes of a pixel that has the source's key.
static Uint32 converted_key(const SDL_Surface *source, const SDL_Surface *target) {
  Uint32 key = source->key_, converted = 0;
  SDL_PixelFormat format = *source->format;
  if (format.BitsPerPixel < 8) {
    format.format = SDL_PIXELFORMAT_INDEX8;
    format.BitsPerPixel = 8;
  }
  convert(&(SDL_Surface){.format = &format, .w = 1, .h = 1, .pitch = 4, .pixels = &key},
          &(SDL_Surface){.format = target->format, .w = 1, .h = 1, .pitch = 4, .pixels = &converted, .clip_rect = {0, 0, 1, 1}});
  return converted;
}

static void make_transparent(SDL_Surface *s, Uint32 key) {
  int size = s->format->BytesPerPixel;
  Uint32 mask = ~s->format->Amask;
  for (int y = 0; y < s->h; y++) {
    Uint8 *p = pixel_at(s, 0, y);
    for (int x = 0; x < s->w; x++, p += size)
      if ((load_pixel(p, size) & mask) == (key & mask)) store_pixel(p, size, key & mask);
  }
}

static bool all_white(const SDL_Palette *palette) {
  for (int i = 0; i < palette->ncolors; i++)
    if (~from_color(palette->colors[i]) & 0xffffff) return false;
  return true;
}

SDL_Surface *SDL_ConvertSurface(SDL_Surface *surface, const SDL_PixelFormat *format, Uint32 flags) {
  REQUIRE(surface && format, NULL);
  if (!check_surface(surface)) return NULL;
  if (format->palette && all_white(format->palette)) {
    SDL_SetError("Empty destination palette");
    return NULL;
  }
  // A program may fill in a format itself, and give only its masks.
  SDL_Surface *made = SDL_CreateRGBSurface(0, surface->w, surface->h, format->BitsPerPixel, format->Rmask, format->Gmask, format->Bmask, format->Amask);
  if (!made || !check_target(made)) {
    SDL_FreeSurface(made);
    return NULL;
  }
  const SDL_Palette *palette = surface->format->palette;
  if (format->palette && made->format->palette) {
    SDL_SetPaletteColors(made->format->palette, format->palette->colors, 0, format->palette->ncolors);
    made->format->palette->ncolors = SDL_clamp(format->palette->ncolors, 1, 256);
  }

  bool alpha = made->format->Amask;
  if (palette && alpha) convert_palette_to_alpha(surface, made);
  else convert(surface, made);
  if (surface->keyed_ && !alpha) SDL_SetColorKey(made, SDL_TRUE, converted_key(surface, made));
  else if (surface->keyed_ && !palette) make_transparent(made, converted_key(surface, made));

  bool translucent = surface->format->Amask || surface->keyed_ || (palette && palette_has_alpha(palette));
  if ((alpha && translucent) || surface->tint_.a < 255) made->blend_ = SDL_BLENDMODE_BLEND;
  else made->blend_ = surface->blend_ == SDL_BLENDMODE_BLEND ? SDL_BLENDMODE_NONE : surface->blend_;
  made->tint_ = surface->tint_;
  made->rle_ = surface->rle_ || flags & SDL_RLEACCEL;
  SDL_SetClipRect(made, &surface->clip_rect);
  return made;
}

SDL_Surface *SDL_DuplicateSurface(SDL_Surface *surface) { return SDL_ConvertSurface(surface, surface ? surface->format : NULL, 0); }

SDL_Surface *SDL_ConvertSurfaceFormat(SDL_Surface *surface, Uint32 format, Uint32 flags) {
  SDL_PixelFormat *f = SDL_AllocFormat(format);
  SDL_Surface *made = f ? SDL_ConvertSurface(surface, f, flags) : NULL;
  SDL_FreeFormat(f);
  return made;
}

static int convert_yuv(int w, int h, Uint32 from_format, const void *from, int from_pitch, Uint32 to_format, void *to, int to_pitch) {
  SDL_Surface *target = SDL_CreateRGBSurfaceWithFormatFrom(to, w, h, 0, to_pitch, to_format);
  int status = target ? draw_yuv(from_format, from, from_pitch, target, bounds(target)) : -1;
  SDL_FreeSurface(target);
  return status;
}

int SDL_ConvertPixels(int w, int h, Uint32 from_format, const void *from, int from_pitch, Uint32 to_format, void *to, int to_pitch) {
  REQUIRE(from && to, -1);
  if (from_format != to_format && (SDL_ISPIXELFORMAT_INDEXED(from_format) || SDL_ISPIXELFORMAT_INDEXED(to_format)))
    return SDL_SetError("Indexed pixel formats not supported");
  if (is_yuv(from_format)) return convert_yuv(w, h, from_format, from, from_pitch, to_format, to, to_pitch);
  SDL_Surface *source = SDL_CreateRGBSurfaceWithFormatFrom((void *)from, w, h, 0, from_pitch, from_format);
  SDL_Surface *target = source ? SDL_CreateRGBSurfaceWithFormatFrom(to, w, h, 0, to_pitch, to_format) : NULL;
  bool possible = target && check_target(target);
  if (possible) convert(source, target);
  SDL_FreeSurface(source);
  SDL_FreeSurface(target);
  return possible ? 0 : -1;
}

int SDL_PremultiplyAlpha(int w, int h, Uint32 from_format, const void *from, int from_pitch, Uint32 to_format, void *to, int to_pitch) {
  REQUIRE(from_format == SDL_PIXELFORMAT_ARGB8888 && to_format == SDL_PIXELFORMAT_ARGB8888, -1);
  if (SDL_ConvertPixels(w, h, from_format, from, from_pitch, to_format, to, to_pitch)) return -1;
  for (int y = 0; y < h; y++) {
    Uint32 *row = (Uint32 *)((Uint8 *)to + y * to_pitch);
    for (int x = 0; x < w; x++) {
      SDL_Color c = to_color(row[x]);
      row[x] = argb(c.a, c.r * c.a / 255, c.g * c.a / 255, c.b * c.a / 255);
    }
  }
  return 0;
}
