// Copying with rotation. The middle of each pixel of the target is turned back into the source.
#include "span.h"

// axis gives one coordinate in the source, from a pixel of the target.
struct axis { double origin, per_x, per_y, size; };

static struct axis axis_of(double pivot, double per_x, double per_y, SDL_FPoint center, int from_size, int to_size, bool flipped) {
  double scale = (flipped ? -1.0 : 1.0) * from_size / to_size;
  double origin = pivot + (0.5 - center.x) * per_x + (0.5 - center.y) * per_y;
  return (struct axis){origin * scale + (flipped ? from_size : 0), per_x * scale, per_y * scale, from_size};
}

// narrow cuts the columns first..last of a row to those that the axis puts inside the source.
static void narrow(struct axis a, int y, double *first, double *last) {
  double start = a.origin + y * a.per_y;
  if (fabs(a.per_x) < 1e-12) {
    if (!(start >= 0 && start < a.size)) *last = -INFINITY;
    return;
  }
  double enters = -start / a.per_x, leaves = (a.size - start) / a.per_x;
  *first = SDL_max(*first, ceil(SDL_min(enters, leaves)));
  *last = SDL_min(*last, ceil(SDL_max(enters, leaves)) - 1);
}

// inside is the coordinate of a pixel, kept in the source despite rounding.
INLINE double inside(struct axis a, int x, int y) {
  double at = a.origin + y * a.per_y + x * a.per_x;
  return at > 0 ? SDL_min(at, a.size - 1e-3) : 0;
}

void blit_rotated(const SDL_Surface *source, SDL_Rect from, SDL_Surface *target, SDL_Rect to, SDL_RendererFlip flip,
                  double degrees, SDL_FPoint pivot, bool linear) {
  if (SDL_RectEmpty(&to) || !isfinite(degrees + pivot.x + pivot.y)) return;
  double sine = sin(degrees * M_PI / 180), cosine = cos(degrees * M_PI / 180);
  SDL_FPoint center = {to.x + pivot.x, to.y + pivot.y};
  struct axis u = axis_of(pivot.x, cosine, sine, center, from.w, to.w, flip & SDL_FLIP_HORIZONTAL);
  struct axis v = axis_of(pivot.y, -sine, cosine, center, from.h, to.h, flip & SDL_FLIP_VERTICAL);
  struct brush b;
  if (linear) load_color_brush(&b, source->blend_, from_color(source->tint_), target);
  else load_brush(&b, source, target);

  SDL_Rect clip = target->clip_rect;
  double reach = hypot(SDL_max(pivot.x, to.w - pivot.x), SDL_max(pivot.y, to.h - pivot.y)) + 2;
  int top = SDL_max(clip.y, coordinate(center.y - reach)), bottom = SDL_min(clip.y + clip.h, coordinate(center.y + reach));
  int size = source->format->BytesPerPixel, pitch = source->pitch;
  const Uint8 *corner = pixel_at(source, from.x, from.y);
  for (int y = top; y < bottom; y++) {
    double first = clip.x, last = clip.x + clip.w - 1;
    narrow(u, y, &first, &last);
    narrow(v, y, &first, &last);
    if (!(first <= last)) continue;
    for (int x = first; x <= last; x += SPAN) {
      int count = SDL_min(last + 1 - x, SPAN);
      Uint32 pixels[SPAN];
      for (int i = 0; i < count; i++) {
        double column = inside(u, x + i, y), row = inside(v, x + i, y);
        pixels[i] = linear ? sample_linear(source, from, column, row) : load_pixel(corner + (int)row * pitch + (int)column * size, size);
      }
      draw_span(&b, pixels, pixel_at(target, x, y), count);
    }
  }
}
