// Drawing on SDL 1.2's pixels with SDL 2's loops.
#include "../SDL2/internal.h"
#include "bridge.h"

enum { MAX_FORMATS = 32, MAX_ROWS = 16384 };

// A lens is a surface of SDL 2 without pixels of its own. Sources and targets each have one for every format in use.
struct lenses { SDL_Surface *of_format[MAX_FORMATS]; };
static struct lenses sources, targets;

static bool has_format(const SDL_Surface *lens, const struct picture *p) {
  const SDL_PixelFormat *f = lens->format;
  return f->BytesPerPixel == (p->bits + 7) / 8 && f->Rmask == p->r && f->Gmask == p->g && f->Bmask == p->b && f->Amask == p->a;
}

static SDL_Surface *lens_on(struct lenses *lenses, const struct picture *p) {
  SDL_Surface **lens = lenses->of_format, **last = lens + MAX_FORMATS - 1;
  while (lens < last && *lens && !has_format(*lens, p)) lens++;
  if (!*lens) {
    Uint32 format = SDL_MasksToPixelFormatEnum(p->bits, p->r, p->g, p->b, p->a);
    if (format == SDL_PIXELFORMAT_UNKNOWN) return NULL;
    *lens = SDL_CreateRGBSurfaceWithFormatFrom(NULL, 0, 0, p->bits, 0, format);
  }
  if (!*lens || !has_format(*lens, p)) return NULL;
  (*lens)->pixels = p->pixels;
  (*lens)->w = p->w;
  (*lens)->h = p->h;
  (*lens)->pitch = p->pitch;
  SDL_SetClipRect(*lens, NULL);
  return *lens;
}

void sdl2_copy(const struct picture *source, const struct picture *target) {
  copy_rows(target->pixels, target->pitch, source->pixels, source->pitch, target->w * ((target->bits + 7) / 8), target->h);
}

int sdl2_fill(const struct picture *target, uint32_t pixel) {
  // Only the size of a pixel matters.
  static const struct picture formats[] = {
      {.bits = 8}, {.bits = 16, 0xf800, 0x7e0, 0x1f}, {.bits = 24, 0xff0000, 0xff00, 0xff}, {.bits = 32, 0xff0000, 0xff00, 0xff, 0xff000000}};
  struct picture same = formats[(target->bits - 1) / 8];
  same.pixels = target->pixels;
  same.w = target->w;
  same.h = target->h;
  same.pitch = target->pitch;
  SDL_Surface *lens = lens_on(&targets, &same);
  return lens ? SDL_FillRect(lens, NULL, pixel) : -1;
}

bool sdl2_blit(const struct picture *source, const struct picture *target, bool blends, uint8_t alpha) {
  SDL_Surface *from = lens_on(&sources, source), *to = lens_on(&targets, target);
  if (!from || !to || source->h > MAX_ROWS) return false;
  SDL_SetColorKey(from, source->keyed, source->key);
  SDL_SetSurfaceBlendMode(from, blends ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
  SDL_SetSurfaceAlphaMod(from, alpha);
  return !SDL_BlitSurface(from, NULL, to, NULL);
}
