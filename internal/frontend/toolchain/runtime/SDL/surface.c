// Surfaces: making them, their settings, and converting them.
#include "internal.h"

enum { MAX_WIDTH = 16383, MAX_HEIGHT = 65535 };

// A surface is allocated with its parts. Every palette has room for 256 colours, so any byte can index it.
struct parts {
  SDL_Surface surface;
  SDL_PixelFormat format;
  SDL_Palette palette;
  SDL_Color colors[];
};

static void make_palette(struct parts *parts) {
  SDL_PixelFormat *f = &parts->format;
  parts->palette = (SDL_Palette){1 << f->BitsPerPixel, parts->colors};
  for (int i = 0; i < parts->palette.ncolors; i++) SDL_GetRGB(i, f, &parts->colors[i].r, &parts->colors[i].g, &parts->colors[i].b);
  if (f->BitsPerPixel == 1) parts->colors[0] = (SDL_Color){255, 255, 255};
  f->palette = &parts->palette;
}

SDL_Surface *SDL_CreateRGBSurfaceFrom(void *pixels, int w, int h, int bits, int pitch, Uint32 r, Uint32 g, Uint32 b, Uint32 a) {
  if (w < 0 || h < 0 || w > MAX_WIDTH || h > MAX_HEIGHT || bits < 1 || bits > 32) {
    SDL_SetError("A surface cannot be %dx%d with %d bits", w, h, bits);
    return NULL;
  }
  struct parts *parts = calloc(1, sizeof *parts + (bits <= 8 ? 256 * sizeof(SDL_Color) : 0));
  if (!parts) {
    SDL_OutOfMemory();
    return NULL;
  }
  parts->format = format_of(bits, r, g, b, a);
  if (bits <= 8) make_palette(parts);
  parts->surface = (SDL_Surface){.flags = SDL_PREALLOC | (a ? SDL_SRCALPHA : 0), .format = &parts->format, .w = w, .h = h,
                                 .pitch = pitch, .pixels = pixels, .clip_rect = {0, 0, w, h}, .refcount = 1};
  return &parts->surface;
}

SDL_Surface *SDL_CreateRGBSurface(Uint32 flags, int w, int h, int bits, Uint32 r, Uint32 g, Uint32 b, Uint32 a) {
  SDL_Surface *s = SDL_CreateRGBSurfaceFrom(NULL, w, h, bits, 0, r, g, b, a);
  if (!s) return NULL;
  int row_size = bits == 1 || bits == 4 ? (w * bits + 7) / 8 : w * s->format->BytesPerPixel;
  s->flags &= ~SDL_PREALLOC;
  s->pitch = (row_size + 3) & ~3;
  if (!w || !h) return s;
  s->pixels = calloc(h, s->pitch);
  if (!s->pixels) {
    SDL_FreeSurface(s);
    SDL_OutOfMemory();
    return NULL;
  }
  return s;
}

void SDL_FreeSurface(SDL_Surface *surface) {
  if (!surface || surface->unused1 == OWNED_BY_SDL) return;
  surface->refcount--;
  if (surface->refcount > 0) return;
  if (!(surface->flags & SDL_PREALLOC)) free(surface->pixels);
  free(surface->map);
  free(surface);
}

int SDL_LockSurface(SDL_Surface *surface) {
  surface->locked++;
  return 0;
}

void SDL_UnlockSurface(SDL_Surface *surface) {
  if (surface->locked) surface->locked--;
}

// set_flag gives the surface this flag if flags has it, and notes a request for run lengths.
static bool set_flag(SDL_Surface *surface, Uint32 flag, Uint32 flags) {
  surface->flags &= ~(flag | SDL_RLEACCELOK);
  if (!(flags & flag)) return false;
  surface->flags |= flag;
  if (flags & (SDL_RLEACCEL | SDL_RLEACCELOK)) surface->flags |= SDL_RLEACCELOK;
  return true;
}

int SDL_SetColorKey(SDL_Surface *surface, Uint32 flags, Uint32 key) {
  surface->format->colorkey = set_flag(surface, SDL_SRCCOLORKEY, flags) ? key : 0;
  return 0;
}

int SDL_SetAlpha(SDL_Surface *surface, Uint32 flags, Uint8 alpha) {
  surface->format->alpha = set_flag(surface, SDL_SRCALPHA, flags) ? alpha : SDL_ALPHA_OPAQUE;
  return 0;
}

bool intersect(const SDL_Rect *a, const SDL_Rect *b, SDL_Rect *result) {
  int x = SDL_max(a->x, b->x), y = SDL_max(a->y, b->y);
  int w = SDL_min(a->x + a->w, b->x + b->w) - x, h = SDL_min(a->y + a->h, b->y + b->h) - y;
  *result = (SDL_Rect){x, y, SDL_max(w, 0), SDL_max(h, 0)};
  return w > 0 && h > 0;
}

SDL_bool SDL_SetClipRect(SDL_Surface *surface, const SDL_Rect *rect) {
  if (!surface) return SDL_FALSE;
  SDL_Rect all = bounds(surface);
  return intersect(rect ? rect : &all, &all, &surface->clip_rect);
}

void SDL_GetClipRect(SDL_Surface *surface, SDL_Rect *rect) {
  if (surface && rect) *rect = surface->clip_rect;
}

static void set_palette(SDL_Surface *surface, const void *colors, int count) {
  SDL_Palette *palette = surface->format->palette;
  if (!palette) return;
  palette->ncolors = SDL_min(count, 256);
  memcpy(palette->colors, colors, palette->ncolors * sizeof(SDL_Color));
}

static bool is_all_black(const SDL_Palette *palette) {
  for (int i = 0; i < palette->ncolors; i++)
    if (palette->colors[i].r || palette->colors[i].g || palette->colors[i].b) return false;
  return true;
}

SDL_Surface *SDL_ConvertSurface(SDL_Surface *surface, SDL_PixelFormat *f, Uint32 flags) {
  if (f->palette && is_all_black(f->palette)) {
    SDL_SetError("Empty destination palette");
    return NULL;
  }
  SDL_Surface *made = SDL_CreateRGBSurface(0, surface->w, surface->h, f->BitsPerPixel, f->Rmask, f->Gmask, f->Bmask, f->Amask);
  if (!made) return NULL;
  if (f->palette) set_palette(made, f->palette->colors, f->palette->ncolors);

  // Where the key is to become transparency, the copy skips those pixels, and they stay zero.
  Uint32 was = surface->flags, run_lengths = (was | flags) & SDL_RLEACCELOK;
  bool keeps_key = was & SDL_SRCCOLORKEY && (!f->Amask || flags & SDL_SRCCOLORKEY);
  SDL_PixelFormat plain_format = *surface->format;
  if (was & SDL_SRCALPHA && !f->Amask) plain_format.alpha = SDL_ALPHA_OPAQUE;
  SDL_Surface plain = *surface;
  plain.flags &= ~(SDL_SRCALPHA | (keeps_key ? SDL_SRCCOLORKEY : 0));
  plain.format = &plain_format;
  SDL_Rect all = bounds(surface);
  SDL_LowerBlit(&plain, &all, made, &all);
  surface->map = plain.map;

  SDL_SetClipRect(made, &surface->clip_rect);
  if (keeps_key) {
    SDL_Color key;
    SDL_GetRGB(surface->format->colorkey, surface->format, &key.r, &key.g, &key.b);
    SDL_SetColorKey(made, SDL_SRCCOLORKEY | run_lengths, SDL_MapRGB(made->format, key.r, key.g, key.b));
  }
  if (was & SDL_SRCALPHA) SDL_SetAlpha(made, SDL_SRCALPHA | run_lengths, f->Amask ? SDL_ALPHA_OPAQUE : surface->format->alpha);
  return made;
}

struct picture describe_surface(const void *surface) {
  const SDL_Surface *s = surface;
  const SDL_PixelFormat *f = s->format;
  struct picture p = {s->pixels, s->w, s->h, s->pitch, f->BitsPerPixel, f->Rmask, f->Gmask, f->Bmask, f->Amask};
  if (f->palette) {
    p.colors = f->palette->colors;
    p.color_count = f->palette->ncolors;
  }
  p.keyed = s->flags & SDL_SRCCOLORKEY;
  p.key = f->colorkey;
  return p;
}

void *surface_from(const struct picture *p) {
  SDL_Surface *s = SDL_CreateRGBSurface(0, p->w, p->h, p->bits, p->r, p->g, p->b, p->a);
  if (!s) return NULL;
  if (p->colors) set_palette(s, p->colors, p->color_count);
  for (int i = 0; p->colors && i < p->color_count; i++) s->format->palette->colors[i].unused = 0;
  if (p->keyed) SDL_SetColorKey(s, SDL_SRCCOLORKEY, p->key);
  struct picture copy = describe_surface(s);
  sdl2_copy(p, &copy);
  return s;
}
