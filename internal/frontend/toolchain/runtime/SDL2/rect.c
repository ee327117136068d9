// Rectangles. Their far edges are 64-bit, so that no size overflows.
#include "internal.h"

INLINE Sint64 right(const SDL_Rect *r) { return (Sint64)r->x + r->w; }
INLINE Sint64 bottom(const SDL_Rect *r) { return (Sint64)r->y + r->h; }

static SDL_Rect between(int x, int y, Sint64 end_x, Sint64 end_y) {
  return (SDL_Rect){x, y, SDL_clamp(end_x - x, 0, INT32_MAX), SDL_clamp(end_y - y, 0, INT32_MAX)};
}

SDL_bool SDL_IntersectRect(const SDL_Rect *a, const SDL_Rect *b, SDL_Rect *result) {
  REQUIRE(a && b && result, SDL_FALSE);
  *result = between(SDL_max(a->x, b->x), SDL_max(a->y, b->y), SDL_min(right(a), right(b)), SDL_min(bottom(a), bottom(b)));
  return !SDL_RectEmpty(result);
}

SDL_bool SDL_HasIntersection(const SDL_Rect *a, const SDL_Rect *b) { return SDL_IntersectRect(a, b, &(SDL_Rect){0}); }

SDL_bool SDL_HasIntersectionF(const SDL_FRect *a, const SDL_FRect *b) {
  REQUIRE(a && b, SDL_FALSE);
  return SDL_max(a->x, b->x) < SDL_min(a->x + a->w, b->x + b->w) && SDL_max(a->y, b->y) < SDL_min(a->y + a->h, b->y + b->h);
}

void SDL_UnionRect(const SDL_Rect *a, const SDL_Rect *b, SDL_Rect *result) {
  REQUIRE(a && b && result, (void)0);
  if (SDL_RectEmpty(a) && SDL_RectEmpty(b)) return;
  if (SDL_RectEmpty(a)) a = b;
  if (SDL_RectEmpty(b)) b = a;
  *result = between(SDL_min(a->x, b->x), SDL_min(a->y, b->y), SDL_max(right(a), right(b)), SDL_max(bottom(a), bottom(b)));
}

// cut_end slides the end (u, v) along the line to the other end until u lies in low..high.
static bool cut_end(int *u, int *v, int other_u, int other_v, Sint64 low, Sint64 high) {
  Sint64 edge = SDL_clamp(*u, low, high);
  if (edge == *u) return true;
  if (*u < low ? other_u < low : other_u > high) return false;
  *v += (Sint64)(((double)other_v - *v) * (edge - *u) / ((double)other_u - *u));
  *u = edge;
  return true;
}

SDL_bool SDL_IntersectRectAndLine(const SDL_Rect *rect, int *x1, int *y1, int *x2, int *y2) {
  REQUIRE(rect && x1 && y1 && x2 && y2, SDL_FALSE);
  SDL_Point a = {*x1, *y1}, b = {*x2, *y2};
  Sint64 last_x = right(rect) - 1, last_y = bottom(rect) - 1;
  if (SDL_RectEmpty(rect) || !cut_end(&a.y, &a.x, b.y, b.x, rect->y, last_y) || !cut_end(&b.y, &b.x, a.y, a.x, rect->y, last_y) ||
      !cut_end(&a.x, &a.y, b.x, b.y, rect->x, last_x) || !cut_end(&b.x, &b.y, a.x, a.y, rect->x, last_x))
    return SDL_FALSE;
  *x1 = a.x, *y1 = a.y, *x2 = b.x, *y2 = b.y;
  return SDL_TRUE;
}
