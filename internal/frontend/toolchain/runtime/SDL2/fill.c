// Filling rectangles with one colour.
#include "span.h"

// From this many bytes on, copying the first row is quicker than filling another.
enum { LONG_ROW = 512 };

SIMD INLINE void fill_row(Uint8 *row, int row_size, int size, Uint32 pixel) {
  if (size == 3 || row_size < 16) {
#pragma clang loop vectorize(disable) unroll(disable)
    for (int i = 0; i < row_size; i += size) store_pixel(row + i, size, pixel);
    return;
  }
  Quad pattern = four_of(size == 4 ? pixel : size == 2 ? (pixel & 0xffff) * 0x10001 : (pixel & 0xff) * 0x1010101);
  for (int i = 0; i < row_size - 16; i += 16) *(Quad *)(row + i) = pattern;
  *(Quad *)(row + row_size - 16) = pattern;
}

SIMD static void fill(SDL_Surface *s, SDL_Rect r, Uint32 pixel) {
  int size = s->format->BytesPerPixel, row_size = r.w * size, pitch = s->pitch;
  bool copies = row_size >= (size == 3 ? 16 : LONG_ROW);
  Uint8 *first = pixel_at(s, r.x, r.y);
  for (int y = 0; y < r.h; y++) {
    if (y && copies) copy_bytes(first + y * pitch, first, row_size);
    else fill_row(first + y * pitch, row_size, size, pixel);
  }
}

int SDL_FillRect(SDL_Surface *surface, const SDL_Rect *rect, Uint32 pixel) {
  REQUIRE(surface, -1);
  if (!check_target(surface)) return -1;
  SDL_Rect r;
  if (SDL_IntersectRect(rect ? rect : &surface->clip_rect, &surface->clip_rect, &r)) fill(surface, r, pixel);
  return 0;
}

int SDL_FillRects(SDL_Surface *surface, const SDL_Rect *rects, int count, Uint32 pixel) {
  REQUIRE(surface && rects, -1);
  for (int i = 0; i < count; i++)
    if (SDL_FillRect(surface, rects + i, pixel)) return -1;
  return 0;
}

void paint_rect(SDL_Surface *target, SDL_Rect r, Uint32 color, SDL_BlendMode mode) {
  if (!SDL_IntersectRect(&r, &target->clip_rect, &r)) return;
  if (covers(color, mode)) return fill(target, r, pack(target->format, color));
  struct brush brush;
  load_color_brush(&brush, mode, 0xffffffff, target);
  Uint32 colors[SPAN];
  for (int i = 0; i < SDL_min(r.w, SPAN); i++) colors[i] = color;
  for (int y = r.y; y < r.y + r.h; y++)
    for (int x = 0; x < r.w; x += SPAN) draw_span(&brush, colors, pixel_at(target, r.x + x, y), SDL_min(r.w - x, SPAN));
}
