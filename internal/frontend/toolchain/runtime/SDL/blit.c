// Fills and blits. SDL 2 draws what it can. The loops here are for palettes and for targets with alpha, whose rules it changed.
#include "internal.h"

// SDL_BlitMap keeps a source's last translation to a palette, which is slow to make.
struct SDL_BlitMap {
  Uint64 palettes; // a digest of both
  bool is_identity;
  Uint8 index[256];
};

struct job {
  SDL_Surface *source, *target;
  SDL_Rect from, to; // of one size, and inside the surfaces
  bool blends, keyed;
};

static struct picture part_of(const SDL_Surface *s, SDL_Rect rect) {
  struct picture part = describe_surface(s);
  part.pixels = pixel_at(s, rect.x, rect.y);
  part.w = rect.w;
  part.h = rect.h;
  return part;
}

int SDL_FillRect(SDL_Surface *surface, SDL_Rect *rect, Uint32 pixel) {
  if (surface->format->BitsPerPixel < 8) return SDL_SetError("A surface of fewer than 8 bits cannot be filled");
  if (rect && !intersect(rect, &surface->clip_rect, rect)) return 0;
  struct picture part = part_of(surface, rect ? *rect : surface->clip_rect);
  return sdl2_fill(&part, pixel);
}

INLINE Uint32 load_pixel(const Uint8 *p, int size) {
  if (size == 1) return *p;
  if (size == 4) return *(const Uint32 *)p;
  return *(const Uint16 *)p | (size == 3 ? p[2] << 16 : 0);
}

INLINE void store_pixel(Uint8 *p, int size, Uint32 pixel) {
  if (size == 1) *p = pixel;
  else if (size == 4) *(Uint32 *)p = pixel;
  else *(Uint16 *)p = pixel;
  if (size == 3) p[2] = pixel >> 16;
}

INLINE Uint32 bits_of(SDL_Color c) { return c.r | c.g << 8 | c.b << 16; }

static Uint64 digest(Uint64 sum, const SDL_Palette *palette) {
  for (int i = 0; palette && i < palette->ncolors; i++) sum = (sum + bits_of(palette->colors[i]) + 1) * 0x9e3779b97f4a7c15;
  return sum;
}

// map_to translates a palette or, without one, the colour cube.
static const struct SDL_BlitMap *map_to(SDL_Surface *source, const SDL_Palette *from, const SDL_Palette *to) {
  Uint64 palettes = digest(digest(1, from), to);
  if (source->map && source->map->palettes == palettes) return source->map;
  if (!source->map) source->map = malloc(sizeof *source->map);
  struct SDL_BlitMap *map = source->map;
  if (!map) return NULL;

  SDL_Color cube_colors[256];
  SDL_Palette cube = {256, cube_colors};
  if (!from) {
    fill_color_cube(cube_colors);
    from = &cube;
  }
  map->palettes = palettes;
  map->is_identity = from->ncolors <= to->ncolors;
  for (int i = 0; i < from->ncolors && map->is_identity; i++) map->is_identity = bits_of(from->colors[i]) == bits_of(to->colors[i]);
  for (int i = 0; i < 256; i++) {
    if (map->is_identity) map->index[i] = i;
    else map->index[i] = i < from->ncolors ? nearest_color(to, from->colors[i]) : 0;
  }
  return map;
}

INLINE void look_up_rows(const struct job *job, const Uint32 *table, int size) {
  Uint32 key = job->keyed ? job->source->format->colorkey : UINT32_MAX;
  for (int y = 0; y < job->to.h; y++) {
    const Uint8 *in = pixel_at(job->source, job->from.x, job->from.y + y), *end = in + job->to.w;
    for (Uint8 *out = pixel_at(job->target, job->to.x, job->to.y + y); in < end; in++, out += size)
      if (*in != key) store_pixel(out, size, table[*in]);
  }
}

// look_up draws 8-bit pixels without blending.
static void look_up(const struct job *job, const struct SDL_BlitMap *map) {
  const SDL_PixelFormat *from = job->source->format, *to = job->target->format;
  Uint32 table[256] = {0};
  for (int i = 0; i < (map ? 256 : from->palette->ncolors); i++) {
    if (map) table[i] = map->index[i];
    else table[i] = SDL_MapRGBA(to, from->palette->colors[i].r, from->palette->colors[i].g, from->palette->colors[i].b, from->alpha);
  }
  if (to->BytesPerPixel == 1) look_up_rows(job, table, 1);
  else if (to->BytesPerPixel == 4) look_up_rows(job, table, 4);
  else look_up_rows(job, table, to->BytesPerPixel);
}

// unpack puts alpha in the colour's spare byte.
INLINE SDL_Color unpack(const SDL_PixelFormat *f, Uint32 pixel, Uint8 alpha) {
  if (f->palette) return (SDL_Color){f->palette->colors[pixel].r, f->palette->colors[pixel].g, f->palette->colors[pixel].b, alpha};
  if (f->Amask) alpha = (pixel & f->Amask) >> f->Ashift << f->Aloss;
  return (SDL_Color){(pixel & f->Rmask) >> f->Rshift << f->Rloss, (pixel & f->Gmask) >> f->Gshift << f->Gloss,
                     (pixel & f->Bmask) >> f->Bshift << f->Bloss, alpha};
}

INLINE Uint8 mix(int over, int under, int alpha) { return alpha == 255 ? over : under + ((over - under) * alpha >> 8); }

INLINE Uint32 source_pixel(const SDL_Surface *s, int x, int y) {
  if (s->format->BitsPerPixel == 1) return pixel_at(s, x / 8, y)[0] >> (7 - x % 8) & 1;
  return load_pixel(pixel_at(s, x, y), s->format->BytesPerPixel);
}

// draw_pixels is the general case.
static void draw_pixels(const struct job *job, const struct SDL_BlitMap *map) {
  const SDL_PixelFormat *from = job->source->format, *to = job->target->format;
  for (int y = 0; y < job->to.h; y++) {
    Uint8 *out = pixel_at(job->target, job->to.x, job->to.y + y);
    for (int x = 0; x < job->to.w; x++, out += to->BytesPerPixel) {
      Uint32 pixel = source_pixel(job->source, job->from.x + x, job->from.y + y);
      if (job->keyed && !((pixel ^ from->colorkey) & ~from->Amask)) continue;
      SDL_Color c = unpack(from, pixel, from->alpha);
      if (job->blends) {
        if (!c.unused) continue;
        SDL_Color under = unpack(to, load_pixel(out, to->BytesPerPixel), SDL_ALPHA_OPAQUE);
        Uint8 alpha = from->Amask ? under.unused : SDL_ALPHA_OPAQUE;
        c = (SDL_Color){mix(c.r, under.r, c.unused), mix(c.g, under.g, c.unused), mix(c.b, under.b, c.unused), alpha};
      }
      if (map && from->palette && !job->blends) *out = map->index[pixel];
      else if (map) *out = map->index[(c.r & 0xe0) | (c.g >> 5 << 2) | c.b >> 6];
      else store_pixel(out, to->BytesPerPixel, SDL_MapRGBA(to, c.r, c.g, c.b, c.unused));
    }
  }
}

static bool same_masks(const SDL_PixelFormat *a, const SDL_PixelFormat *b) {
  return a->Rmask == b->Rmask && a->Gmask == b->Gmask && a->Bmask == b->Bmask && a->Amask == b->Amask;
}

static int draw(struct job job) {
  const SDL_PixelFormat *from = job.source->format, *to = job.target->format;
  if (to->BitsPerPixel < 8 || (from->BitsPerPixel < 8 && from->BitsPerPixel != 1)) return SDL_SetError("Blit combination not supported");
  job.blends = job.source->flags & SDL_SRCALPHA && (from->Amask || from->alpha != SDL_ALPHA_OPAQUE);
  job.keyed = job.source->flags & SDL_SRCCOLORKEY && !(job.blends && from->Amask);
  const struct SDL_BlitMap *map = to->palette ? map_to(job.source, job.blends ? NULL : from->palette, to->palette) : NULL;
  if (to->palette && !map) return SDL_OutOfMemory();

  struct picture source = part_of(job.source, job.from), target = part_of(job.target, job.to);
  source.keyed = job.keyed;
  bool same = from->BitsPerPixel == to->BitsPerPixel && (map ? map->is_identity : same_masks(from, to));
  bool sdl2_agrees = !from->palette && !to->palette && (!to->Amask || (same && !job.blends));
  if (same && !job.blends && !job.keyed) sdl2_copy(&source, &target);
  else if (from->BitsPerPixel == 8 && !job.blends) look_up(&job, map);
  else if (!sdl2_agrees || !sdl2_blit(&source, &target, job.blends, job.blends && !from->Amask ? from->alpha : 255)) draw_pixels(&job, map);
  return 0;
}

// span is a blit along one axis.
struct span { int from, to, size; };

static struct span cut(struct span s, int source_size, int clip_start, int clip_size) {
  int skipped = SDL_max(SDL_max(-s.from, clip_start - s.to), 0);
  s.from += skipped;
  s.to += skipped;
  s.size = SDL_min(SDL_min(s.size - skipped, source_size - s.from), clip_start + clip_size - s.to);
  return s;
}

// blit_within leaves in to what it drew.
static int blit_within(SDL_Rect clip, SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect *to) {
  struct span x = cut((struct span){from.x, to->x, from.w}, source->w, clip.x, clip.w);
  struct span y = cut((struct span){from.y, to->y, from.h}, source->h, clip.y, clip.h);
  if (x.size <= 0 || y.size <= 0) {
    *to = (SDL_Rect){x.to, y.to, 0, 0};
    return 0;
  }
  *to = (SDL_Rect){x.to, y.to, x.size, y.size};
  return draw((struct job){source, target, {x.from, y.from, x.size, y.size}, *to});
}

int SDL_UpperBlit(SDL_Surface *source, SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) {
  if (!source || !target) return SDL_SetError("SDL_UpperBlit: passed a NULL surface");
  if (source->locked || target->locked) return SDL_SetError("Surfaces must not be locked during blit");
  SDL_Rect corner = {0};
  return blit_within(target->clip_rect, source, from ? *from : bounds(source), target, to ? to : &corner);
}

int SDL_LowerBlit(SDL_Surface *source, SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) {
  SDL_Rect place = *to;
  return blit_within(bounds(target), source, *from, target, &place);
}

static bool lies_in(SDL_Rect r, const SDL_Surface *s) { return r.x >= 0 && r.y >= 0 && r.x + r.w <= s->w && r.y + r.h <= s->h; }

int SDL_SoftStretch(SDL_Surface *source, SDL_Rect *from_rect, SDL_Surface *target, SDL_Rect *to_rect) {
  SDL_Rect from = from_rect ? *from_rect : bounds(source), to = to_rect ? *to_rect : bounds(target);
  int bits = source->format->BitsPerPixel, size = source->format->BytesPerPixel;
  if (bits != target->format->BitsPerPixel || bits < 8) return SDL_SetError("Only works with same format surfaces");
  if (!lies_in(from, source) || !lies_in(to, target)) return SDL_SetError("Invalid blit rectangle");
  if (!from.w || !from.h || !to.w || !to.h) return 0;
  Uint32 step_x = ((Uint32)from.w << 16) / to.w, step_y = ((Uint32)from.h << 16) / to.h;
  for (int y = 0; y < to.h; y++) {
    const Uint8 *in = pixel_at(source, from.x, from.y + (y * step_y >> 16));
    Uint8 *out = pixel_at(target, to.x, to.y + y);
    for (int x = 0; x < to.w; x++) store_pixel(out + x * size, size, load_pixel(in + (x * step_x >> 16) * size, size));
  }
  return 0;
}
