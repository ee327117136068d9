// The loops that write pixels: fills and copies, with scaling, rotation, colour keys, tints and blending.
#include "internal.h"

// One instruction, where libc's memmove would loop.
__attribute__((noinline, target("bulk-memory"))) void copy_bytes(void *to, const void *from, size_t size) {
  __builtin_memmove(to, from, size);
}

void copy_rows(void *to, int to_pitch, const void *from, int from_pitch, int row_size, int rows) {
  if (to_pitch == row_size && from_pitch == row_size) return copy_bytes(to, from, (size_t)row_size * rows);
  // A surface may be scrolled onto itself.
  for (int i = 0; i < rows; i++) {
    int y = to > from ? rows - 1 - i : i;
    copy_bytes((Uint8 *)to + y * to_pitch, (const Uint8 *)from + y * from_pitch, row_size);
  }
}

static void fill(SDL_Surface *s, SDL_Rect r, Uint32 pixel) {
  int size = s->format->BytesPerPixel, row_size = r.w * size, seed = SDL_min(r.w, 16) * size;
  Uint8 *first = pixel_at(s, r.x, r.y);
  for (int i = 0; i < seed; i += size) store_pixel(first + i, size, pixel);
  for (int done = seed; done < row_size; done *= 2) copy_bytes(first + done, first, SDL_min(done, row_size - done));
  for (int y = 1; y < r.h; y++) {
    if (r.w == 1) store_pixel(first + y * s->pitch, size, pixel);
    else copy_bytes(first + y * s->pitch, first, row_size);
  }
}

int SDL_FillRect(SDL_Surface *surface, const SDL_Rect *rect, Uint32 pixel) {
  REQUIRE(surface, -1);
  if (!check_surface(surface)) return -1;
  SDL_Rect r;
  if (SDL_IntersectRect(rect ? rect : &surface->clip_rect, &surface->clip_rect, &r)) fill(surface, r, pixel);
  return 0;
}

// times is a * b / 255, rounded down.
INLINE Uint32 times(Uint32 a, Uint32 b) { return a * b * 0x8081 >> 23; }

INLINE Uint32 tinted(Uint32 color, SDL_Color tint) {
  SDL_Color c = to_color(color);
  return argb(times(c.a, tint.a), times(c.r, tint.r), times(c.g, tint.g), times(c.b, tint.b));
}

INLINE Uint32 blend_channel(SDL_BlendMode mode, Uint32 over, Uint32 under, Uint32 alpha) {
  switch (mode) {
  case SDL_BLENDMODE_BLEND: return times(over, alpha) + times(under, 255 - alpha);
  case SDL_BLENDMODE_ADD: return SDL_min(times(over, alpha) + under, 255);
  case SDL_BLENDMODE_MOD: return times(over, under);
  default: return SDL_min(times(over, under) + times(under, 255 - alpha), 255);
  }
}

INLINE Uint32 blend(SDL_BlendMode mode, Uint32 over, Uint32 under) {
  SDL_Color o = to_color(over), u = to_color(under);
  return argb(mode == SDL_BLENDMODE_BLEND ? o.a + times(u.a, 255 - o.a) : u.a, blend_channel(mode, o.r, u.r, o.a),
              blend_channel(mode, o.g, u.g, o.a), blend_channel(mode, o.b, u.b, o.a));
}

// A direct format holds colours as they are passed, and needs no packing. Its loops are compiled apart.
INLINE bool is_direct(const SDL_PixelFormat *f) { return f->format == SDL_PIXELFORMAT_RGB888 || f->format == SDL_PIXELFORMAT_ARGB8888; }

INLINE void paint(bool direct, const SDL_PixelFormat *f, Uint8 *p, Uint32 color, SDL_BlendMode mode) {
  int size = direct ? 4 : f->BytesPerPixel;
  if (mode == SDL_BLENDMODE_BLEND && color < 0x01000000) return;
  if (mode != SDL_BLENDMODE_NONE && (mode != SDL_BLENDMODE_BLEND || color < 0xff000000))
    color = blend(mode, color, direct ? load_pixel(p, 4) : unpack(f, load_pixel(p, size)));
  store_pixel(p, size, direct ? color : pack(f, color));
}

void paint_rect(SDL_Surface *target, SDL_Rect r, Uint32 color, SDL_BlendMode mode) {
  const SDL_PixelFormat *f = target->format;
  if (!SDL_IntersectRect(&r, &target->clip_rect, &r)) return;
  if (mode == SDL_BLENDMODE_NONE || (mode == SDL_BLENDMODE_BLEND && color >= 0xff000000)) return fill(target, r, pack(f, color));
  for (int y = r.y; y < r.y + r.h; y++) {
    Uint8 *p = pixel_at(target, r.x, y), *end = pixel_at(target, r.x + r.w, y);
    if (is_direct(f) && mode == SDL_BLENDMODE_BLEND)
      for (; p < end; p += 4) paint(true, f, p, color, SDL_BLENDMODE_BLEND);
    else
      for (; p < end; p += f->BytesPerPixel) paint(false, f, p, color, mode);
  }
}

// brush is a source as the loops need it.
struct brush {
  const SDL_PixelFormat *format;
  SDL_BlendMode mode;
  SDL_Color tint;
  bool has_tint, keyed;
  Uint32 key, key_mask;
  Uint32 opaque; // the alpha that a direct format lacks
};

static struct brush brush_of(const SDL_Surface *s) {
  const SDL_PixelFormat *f = s->format;
  Uint32 key_mask = f->palette ? 0xff : f->Rmask | f->Gmask | f->Bmask;
  bool solid = s->blend_ == SDL_BLENDMODE_BLEND && !f->Amask && !f->palette && s->tint_.a == 255;
  return (struct brush){f, solid ? SDL_BLENDMODE_NONE : s->blend_, s->tint_, from_color(s->tint_) != 0xffffffff,
                        s->keyed_, s->key_ & key_mask, key_mask, f->Amask ? 0 : 0xff000000};
}

INLINE void stamp(bool direct, const struct brush *b, Uint32 pixel, const SDL_PixelFormat *f, Uint8 *p) {
  if (b->keyed && (pixel & b->key_mask) == b->key) return;
  Uint32 color = direct ? pixel | b->opaque : unpack(b->format, pixel);
  paint(direct, f, p, b->has_tint ? tinted(color, b->tint) : color, b->mode);
}

// walk steps through a source, in 16.16 fixed point.
struct walk { Uint32 at, step; };

static struct walk walk_of(int from_size, int to_size, Sint64 skipped, bool flipped) {
  Uint32 step = ((Uint32)from_size << 16) / to_size, at = step / 2 + skipped * step;
  return flipped ? (struct walk){((Uint32)from_size << 16) - 1 - at, -step} : (struct walk){at, step};
}

INLINE void stamp_row(bool direct, struct brush b, const Uint8 *in, struct walk x, const SDL_PixelFormat *f, Uint8 *out, int w) {
  int in_size = direct ? 4 : b.format->BytesPerPixel, out_size = direct ? 4 : f->BytesPerPixel;
  for (; w--; out += out_size, x.at += x.step) stamp(direct, &b, load_pixel(in + (x.at >> 16) * in_size, in_size), f, out);
}

INLINE void move_row(int size, const Uint8 *in, struct walk x, Uint8 *out, int w, Uint32 opaque) {
  for (; w--; out += size, x.at += x.step) store_pixel(out, size, load_pixel(in + (x.at >> 16) * size, size) | opaque);
}

static bool same_colors(const SDL_PixelFormat *a, const SDL_PixelFormat *b) {
  if (a->format != b->format) return a->format == SDL_PIXELFORMAT_ARGB8888 && b->format == SDL_PIXELFORMAT_RGB888;
  return !a->palette || (a->palette->ncolors <= b->palette->ncolors &&
                         !memcmp(a->palette->colors, b->palette->colors, a->palette->ncolors * sizeof(SDL_Color)));
}

void blit(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip) {
  SDL_Rect r;
  if (SDL_RectEmpty(&from) || !SDL_IntersectRect(&to, &target->clip_rect, &r)) return;
  struct brush b = brush_of(source);
  const SDL_PixelFormat *f = target->format;
  struct walk x = walk_of(from.w, to.w, (Sint64)r.x - to.x, flip & SDL_FLIP_HORIZONTAL);
  struct walk y = walk_of(from.h, to.h, (Sint64)r.y - to.y, flip & SDL_FLIP_VERTICAL);
  bool covers = b.mode == SDL_BLENDMODE_NONE && !b.keyed, plain = covers && !b.has_tint;
  bool direct = is_direct(b.format) && is_direct(f), moves = plain && same_colors(b.format, f);
  int row_size = r.w * f->BytesPerPixel;
  Uint8 *out = pixel_at(target, r.x, r.y);
  if (moves && x.step == 1 << 16 && y.step == 1 << 16)
    return copy_rows(out, target->pitch, pixel_at(source, from.x + (x.at >> 16), from.y + (y.at >> 16)), source->pitch, row_size, r.h);

  const Uint8 *previous = NULL;
  for (int row = 0; row < r.h; row++, out += target->pitch, y.at += y.step) {
    const Uint8 *in = pixel_at(source, from.x, from.y + (y.at >> 16));
    if (covers && in == previous) copy_bytes(out, out - target->pitch, row_size);
    else if (plain && direct) move_row(4, in, x, out, r.w, b.opaque);
    else if (moves) move_row(f->BytesPerPixel, in, x, out, r.w, 0);
    else if (direct) stamp_row(true, b, in, x, f, out, r.w);
    else stamp_row(false, b, in, x, f, out, r.w);
    previous = in;
  }
}

void blit_rotated(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip,
                  double degrees, SDL_FPoint center) {
  double sine = sin(degrees * M_PI / 180), cosine = cos(degrees * M_PI / 180), cx = to.x + center.x, cy = to.y + center.y;
  double reach = hypot(SDL_max(center.x, to.w - center.x), SDL_max(center.y, to.h - center.y)) + 1;
  SDL_Rect r = {coordinate(cx - reach), coordinate(cy - reach)};
  r.w = coordinate(cx + reach + 1) - r.x, r.h = coordinate(cy + reach + 1) - r.y;
  if (SDL_RectEmpty(&to) || !SDL_IntersectRect(&r, &target->clip_rect, &r)) return;
  struct brush b = brush_of(source);
  double scale_x = (double)from.w / to.w, scale_y = (double)from.h / to.h;
  for (int y = r.y; y < r.y + r.h; y++) {
    for (int x = r.x; x < r.x + r.w; x++) {
      // Turn the middle of the target's pixel back, into the source.
      double dx = x + 0.5 - cx, dy = y + 0.5 - cy;
      double u = (dx * cosine + dy * sine + center.x) * scale_x, v = (dy * cosine - dx * sine + center.y) * scale_y;
      if (!(u >= 0 && v >= 0 && u < from.w && v < from.h)) continue;
      int column = flip & SDL_FLIP_HORIZONTAL ? from.w - 1 - (int)u : (int)u, row = flip & SDL_FLIP_VERTICAL ? from.h - 1 - (int)v : (int)v;
      Uint32 pixel = load_pixel(pixel_at(source, from.x + column, from.y + row), b.format->BytesPerPixel);
      stamp(false, &b, pixel, target->format, pixel_at(target, x, y));
    }
  }
}
