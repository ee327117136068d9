// Surfaces that SDL 2's code loads or saves.
#include <SDL2/SDL.h>

#include "bridge.h"

// SDL 1.2 has no alpha in palettes. It has a colour key, or else pixels with alpha.
static bool needs_alpha_channel(SDL_Surface *s) {
  const SDL_Palette *palette = s->format->palette;
  if (!palette || SDL_HasColorKey(s)) return false;
  for (int i = 0; i < palette->ncolors; i++)
    if (palette->colors[i].a != SDL_ALPHA_OPAQUE) return true;
  return false;
}

static void *adopt(SDL_Surface *s, SDL_Rect part, Uint32 alpha_mask) {
  const SDL_PixelFormat *f = s->format;
  Uint8 *corner = (Uint8 *)s->pixels + part.y * s->pitch + part.x * f->BytesPerPixel;
  struct picture p = {corner, part.w, part.h, s->pitch, f->BitsPerPixel, f->Rmask, f->Gmask, f->Bmask, alpha_mask};
  if (f->palette) {
    p.colors = f->palette->colors;
    p.color_count = f->palette->ncolors;
  }
  p.keyed = SDL_HasColorKey(s) && !SDL_GetColorKey(s, &p.key);
  void *made = surface_from(&p);
  SDL_FreeSurface(s);
  return made;
}

void *adopt_part(void *sdl2_surface, int x, int y, int w, int h) {
  SDL_Surface *s = sdl2_surface;
  return adopt(s, (SDL_Rect){x, y, w, h}, s->format->Amask);
}

void *adopt_surface(void *sdl2_surface) {
  SDL_Surface *s = sdl2_surface;
  if (s && needs_alpha_channel(s)) {
    s = SDL_ConvertSurfaceFormat(s, SDL_PIXELFORMAT_RGBA32, 0);
    SDL_FreeSurface(sdl2_surface);
  }
  return s ? adopt_part(s, 0, 0, s->w, s->h) : NULL;
}

// SDL 1.2 reads no alpha from a BMP file, and writes none.
void *SDL1_LoadBMP_RW(SDL_RWops *stream, int close) {
  if (!stream) return NULL; // the error says why it did not open
  SDL_Surface *s = SDL_LoadBMP_RW(stream, close);
  return s ? adopt(s, (SDL_Rect){0, 0, s->w, s->h}, 0) : NULL;
}

int SDL1_SaveBMP_RW(void *surface, SDL_RWops *stream, int close) {
  if (!stream) return -1;
  struct picture p = describe_surface(surface);
  SDL_Surface *s = SDL_CreateRGBSurfaceFrom(p.pixels, p.w, p.h, p.bits, p.pitch, p.r, p.g, p.b, 0);
  if (s && s->format->palette) SDL_SetPaletteColors(s->format->palette, p.colors, 0, p.color_count);
  int result = s ? SDL_SaveBMP_RW(s, stream, false) : -1;
  SDL_FreeSurface(s);
  if (close) SDL_RWclose(stream);
  return result;
}
