// Colours, pixels and the loops that draw them. internal.h includes this file.
#pragma once

#define blit __sdl_blit
#define blit_linear __sdl_blit_linear
#define blit_rotated __sdl_blit_rotated
#define check_blit __sdl_check_blit
#define palette_has_alpha __sdl_palette_has_alpha
#define paint_rect __sdl_paint_rect
#define copy_bytes __sdl_copy_bytes
#define copy_rows __sdl_copy_rows
#define check_pixels __sdl_check_pixels
#define check_blend_mode __sdl_check_blend_mode
#define nearest_color __sdl_nearest_color

// Colours in passing are 0xAARRGGBB.
INLINE Uint32 argb(Uint32 a, Uint32 r, Uint32 g, Uint32 b) { return a << 24 | r << 16 | g << 8 | b; }
INLINE Uint32 from_color(SDL_Color c) { return argb(c.a, c.r, c.g, c.b); }
INLINE SDL_Color to_color(Uint32 c) { return (SDL_Color){c >> 16, c >> 8, c, c >> 24}; }

INLINE Uint32 channel(Uint32 pixel, Uint32 mask, int shift, int loss) {
  Uint32 value = (pixel & mask) >> shift;
  return loss ? value * 255 / (mask >> shift) : value;
}

INLINE Uint32 unpack(const SDL_PixelFormat *f, Uint32 pixel) {
  if (f->palette) return pixel < (Uint32)f->palette->ncolors ? from_color(f->palette->colors[pixel]) : 0;
  return argb(f->Amask ? channel(pixel, f->Amask, f->Ashift, f->Aloss) : 255, channel(pixel, f->Rmask, f->Rshift, f->Rloss),
              channel(pixel, f->Gmask, f->Gshift, f->Gloss), channel(pixel, f->Bmask, f->Bshift, f->Bloss));
}

Uint32 nearest_color(const SDL_Palette *palette, Uint32 color);
// palette_has_alpha is false if all colours are opaque, or if all have the alpha of 0 that SDL 1 programs leave.
bool palette_has_alpha(const SDL_Palette *palette);

INLINE Uint32 pack(const SDL_PixelFormat *f, Uint32 color) {
  if (f->palette) return nearest_color(f->palette, color);
  SDL_Color c = to_color(color);
  return (Uint32)(c.r >> f->Rloss) << f->Rshift | (Uint32)(c.g >> f->Gloss) << f->Gshift |
         (Uint32)(c.b >> f->Bloss) << f->Bshift | (Uint32)(c.a >> f->Aloss) << f->Ashift;
}

INLINE Uint32 load_pixel(const Uint8 *p, int size) {
  return size == 4 ? *(const Uint32 *)p : size == 1 ? *p : size == 2 ? *(const Uint16 *)p : *(const Uint16 *)p | p[2] << 16;
}

INLINE void store_pixel(Uint8 *p, int size, Uint32 pixel) {
  if (size == 4) *(Uint32 *)p = pixel;
  else if (size == 1) *p = pixel;
  else *(Uint16 *)p = pixel;
  if (size == 3) p[2] = pixel >> 16;
}

// pixel_at needs an x of 0 in a surface of 1 or 4 bits.
INLINE Uint8 *pixel_at(const SDL_Surface *s, int x, int y) { return (Uint8 *)s->pixels + y * s->pitch + x * s->format->BytesPerPixel; }
INLINE SDL_Rect bounds(const SDL_Surface *s) { return (SDL_Rect){0, 0, s->w, s->h}; }

// coordinate truncates, and keeps wild values small enough that two of them can be added.
INLINE int coordinate(double x) { return x > 0x3fffffff ? 0x3fffffff : x >= -0x3fffffff ? (int)x : -0x3fffffff; }

void copy_bytes(void *to, const void *from, size_t size);
void copy_rows(void *to, int to_pitch, const void *from, int from_pitch, int row_size, int rows);
// check_pixels sets an error unless the rows lie in memory and do not overlap.
bool check_pixels(const void *pixels, int pitch, int row_size, int rows);
INLINE int bytes_in_row(const SDL_PixelFormat *f, int w) { return f->BitsPerPixel < 8 ? (w * f->BitsPerPixel + 7) / 8 : w * f->BytesPerPixel; }
// check_surface is for pixels and a pitch that a program may have attached after making the surface.
INLINE bool check_surface(const SDL_Surface *s) { return check_pixels(s->pixels, s->pitch, bytes_in_row(s->format, s->w), s->h); }
// check_target is check_surface for one that is drawn on.
INLINE bool check_target(const SDL_Surface *s) {
  if (s->format->BitsPerPixel >= 8) return check_surface(s);
  SDL_SetError("A surface of fewer than 8 bits cannot be drawn on");
  return false;
}
bool check_blit(const SDL_Surface *source, const SDL_Surface *target);
bool check_blend_mode(SDL_BlendMode mode);

// covers says that drawing the colour hides what lies beneath.
INLINE bool covers(Uint32 color, SDL_BlendMode mode) { return mode == SDL_BLENDMODE_NONE || (mode == SDL_BLENDMODE_BLEND && color >= 0xff000000); }

// as_stored returns a view of the surface that is drawn without its key, tint and blend mode.
INLINE SDL_Surface as_stored(const SDL_Surface *s) {
  SDL_Surface view = *s;
  view.blend_ = SDL_BLENDMODE_NONE;
  view.keyed_ = SDL_FALSE;
  view.tint_ = to_color(0xffffffff);
  return view;
}

// These draw inside the target's clip rectangle. The rectangle from must lie inside the source.
void paint_rect(SDL_Surface *target, SDL_Rect rect, Uint32 color, SDL_BlendMode mode);
void blit(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip);
// blit_linear filters, and ignores the colour key.
void blit_linear(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip);
void blit_rotated(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip,
                  double degrees, SDL_FPoint center, bool linear);
