// Points, lines, rectangles and copies, from a program's coordinates to the canvas.
#include "render.h"

// area is a rectangle in a program's coordinates. Doubles hold both its ints and its floats.
struct area { double x, y, w, h; };

static struct area whole_area(const SDL_Renderer *r) {
  return (struct area){0, 0, r->view.port.w / r->view.scale.x, r->view.port.h / r->view.scale.y};
}

#define AREA(rect) ((rect) ? (struct area){(rect)->x, (rect)->y, (rect)->w, (rect)->h} : whole_area(renderer))

// FOR_EACH is the body of a function that takes an array.
#define FOR_EACH(items, first, action)    \
  REQUIRE_RENDERER(-1);                   \
  REQUIRE(items, -1);                     \
  for (int i = first; i < count; i++) action; \
  return 0

static SDL_Rect in_pixels(const struct view *v, struct area a) {
  return (SDL_Rect){v->port.x + coordinate(a.x * v->scale.x), v->port.y + coordinate(a.y * v->scale.y),
                    coordinate(a.w * v->scale.x), coordinate(a.h * v->scale.y)};
}

static void fill_on(SDL_Renderer *r, SDL_Surface *s, struct area a) {
  if (a.w < 0) a.x += a.w, a.w = -a.w;
  if (a.h < 0) a.y += a.h, a.h = -a.h;
  if (!(a.w > 0 && a.h > 0)) return;
  // Cut off what lies far outside, so that the rest keeps its far edge.
  double far = -(double)MAX_IMAGE_SIDE * 1024, left = far / r->view.scale.x, top = far / r->view.scale.y;
  if (a.x < left) a.w -= left - a.x, a.x = left;
  if (a.y < top) a.h -= top - a.y, a.y = top;
  SDL_Rect pixels = in_pixels(&r->view, a);
  pixels.w = SDL_max(pixels.w, 1), pixels.h = SDL_max(pixels.h, 1);
  paint_rect(s, pixels, r->color, r->blend);
}

static int fill(SDL_Renderer *r, struct area a) {
  SDL_Surface s = canvas(r);
  return fill_on(r, &s, a), 0;
}

// line leaves out its first point if the last line ended there, which blending would show.
static int line(SDL_Renderer *r, double from_x, double from_y, double to_x, double to_y, bool joined) {
  int x = coordinate(from_x), y = coordinate(from_y), end_x = coordinate(to_x), end_y = coordinate(to_y), first_x = x, first_y = y;
  // Clipping moves the ends a little, so it is only for lines too long to walk.
  SDL_Rect near = {-MAX_IMAGE_SIDE, -MAX_IMAGE_SIDE, 3 * MAX_IMAGE_SIDE, 3 * MAX_IMAGE_SIDE};
  if (!SDL_IntersectRectAndLine(&near, &x, &y, &end_x, &end_y)) return 0;
  SDL_Surface s = canvas(r);
  int across = abs(end_x - x), down = abs(end_y - y), step_x = end_x < x ? -1 : 1, step_y = end_y < y ? -1 : 1;
  int major = SDL_max(across, down), minor = SDL_min(across, down), skip = joined && x == first_x && y == first_y;
  if (!minor) {
    if (skip && !major) return 0;
    x += across ? skip * step_x : 0, y += down ? skip * step_y : 0;
    return fill_on(r, &s, (struct area){SDL_min(x, end_x), SDL_min(y, end_y), abs(end_x - x) + 1, abs(end_y - y) + 1}), 0;
  }
  for (int i = 0, error = 2 * minor - major; i <= major; i++, error += 2 * minor) {
    if (i >= skip) fill_on(r, &s, (struct area){x, y, 1, 1});
    bool diagonal = error >= 0;
    if (diagonal) error -= 2 * major;
    if (diagonal || across >= down) x += step_x;
    if (diagonal || across < down) y += step_y;
  }
  return 0;
}

static int outline(SDL_Renderer *r, struct area a) {
  if (a.w < 0) a.x += a.w - 1, a.w = 2 - a.w;
  if (a.h < 0) a.y += a.h - 1, a.h = 2 - a.h;
  if (a.w <= 2 || a.h <= 2) return fill(r, a);
  fill(r, (struct area){a.x, a.y, a.w, 1});
  fill(r, (struct area){a.x, a.y + a.h - 1, a.w, 1});
  fill(r, (struct area){a.x, a.y + 1, 1, a.h - 2});
  return fill(r, (struct area){a.x + a.w - 1, a.y + 1, 1, a.h - 2});
}

int SDL_RenderDrawPointF(SDL_Renderer *renderer, float x, float y) {
  REQUIRE_RENDERER(-1);
  return fill(renderer, (struct area){x, y, 1, 1});
}

int SDL_RenderDrawPoint(SDL_Renderer *renderer, int x, int y) { return SDL_RenderDrawPointF(renderer, x, y); }

int SDL_RenderDrawLine(SDL_Renderer *renderer, int x1, int y1, int x2, int y2) {
  return SDL_RenderDrawLines(renderer, (SDL_Point[]){{x1, y1}, {x2, y2}}, 2);
}

int SDL_RenderDrawLineF(SDL_Renderer *renderer, float x1, float y1, float x2, float y2) {
  return SDL_RenderDrawLinesF(renderer, (SDL_FPoint[]){{x1, y1}, {x2, y2}}, 2);
}

int SDL_RenderDrawRect(SDL_Renderer *renderer, const SDL_Rect *rect) {
  REQUIRE_RENDERER(-1);
  return outline(renderer, AREA(rect));
}

int SDL_RenderDrawRectF(SDL_Renderer *renderer, const SDL_FRect *rect) {
  REQUIRE_RENDERER(-1);
  return outline(renderer, AREA(rect));
}

int SDL_RenderFillRect(SDL_Renderer *renderer, const SDL_Rect *rect) {
  REQUIRE_RENDERER(-1);
  return fill(renderer, AREA(rect));
}

int SDL_RenderFillRectF(SDL_Renderer *renderer, const SDL_FRect *rect) {
  REQUIRE_RENDERER(-1);
  return fill(renderer, AREA(rect));
}

int SDL_RenderDrawPoints(SDL_Renderer *renderer, const SDL_Point *points, int count) {
  FOR_EACH(points, 0, SDL_RenderDrawPoint(renderer, points[i].x, points[i].y));
}

int SDL_RenderDrawPointsF(SDL_Renderer *renderer, const SDL_FPoint *points, int count) {
  FOR_EACH(points, 0, SDL_RenderDrawPointF(renderer, points[i].x, points[i].y));
}

int SDL_RenderDrawLines(SDL_Renderer *renderer, const SDL_Point *points, int count) {
  FOR_EACH(points, 1, line(renderer, points[i - 1].x, points[i - 1].y, points[i].x, points[i].y, i > 1));
}

int SDL_RenderDrawLinesF(SDL_Renderer *renderer, const SDL_FPoint *points, int count) {
  FOR_EACH(points, 1, line(renderer, points[i - 1].x, points[i - 1].y, points[i].x, points[i].y, i > 1));
}

int SDL_RenderDrawRects(SDL_Renderer *renderer, const SDL_Rect *rects, int count) {
  FOR_EACH(rects, 0, SDL_RenderDrawRect(renderer, rects + i));
}

int SDL_RenderDrawRectsF(SDL_Renderer *renderer, const SDL_FRect *rects, int count) {
  FOR_EACH(rects, 0, SDL_RenderDrawRectF(renderer, rects + i));
}

int SDL_RenderFillRects(SDL_Renderer *renderer, const SDL_Rect *rects, int count) {
  FOR_EACH(rects, 0, SDL_RenderFillRect(renderer, rects + i));
}

int SDL_RenderFillRectsF(SDL_Renderer *renderer, const SDL_FRect *rects, int count) {
  FOR_EACH(rects, 0, SDL_RenderFillRectF(renderer, rects + i));
}

// prepare_copy checks a copy, and cuts its source to the texture. It returns 1 if there is something to draw.
static int prepare_copy(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, SDL_Rect *cut) {
  REQUIRE_RENDERER(-1);
  REQUIRE_TEXTURE(-1);
  if (texture->renderer != renderer) return SDL_SetError("Texture was not created with this renderer");
  SDL_Rect all = bounds(texture->surface);
  return SDL_IntersectRect(from ? from : &all, &all, cut);
}

// copy is apart from rotation so that programs without it do not link the trigonometry.
static int copy(SDL_Renderer *r, SDL_Texture *texture, SDL_Rect from, struct area to, SDL_RendererFlip flip) {
  SDL_Surface s = canvas(r);
  return blit(texture->surface, from, &s, in_pixels(&r->view, to), flip), 0;
}

static int copy_rotated(SDL_Renderer *r, SDL_Texture *texture, SDL_Rect from, struct area to, double degrees,
                        const SDL_FPoint *center, SDL_RendererFlip flip) {
  if (fmod(degrees, 360) == 0) return copy(r, texture, from, to, flip);
  SDL_Surface s = canvas(r);
  SDL_FPoint pivot = {(center ? center->x : to.w / 2) * r->view.scale.x, (center ? center->y : to.h / 2) * r->view.scale.y};
  return blit_rotated(texture->surface, from, &s, in_pixels(&r->view, to), flip, degrees, pivot), 0;
}

int SDL_RenderCopy(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_Rect *to) {
  SDL_Rect cut;
  int status = prepare_copy(renderer, texture, from, &cut);
  return status > 0 ? copy(renderer, texture, cut, AREA(to), SDL_FLIP_NONE) : status;
}

int SDL_RenderCopyF(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_FRect *to) {
  return SDL_RenderCopyExF(renderer, texture, from, to, 0, NULL, SDL_FLIP_NONE);
}

int SDL_RenderCopyExF(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_FRect *to,
                      double degrees, const SDL_FPoint *center, SDL_RendererFlip flip) {
  SDL_Rect cut;
  int status = prepare_copy(renderer, texture, from, &cut);
  return status > 0 ? copy_rotated(renderer, texture, cut, AREA(to), degrees, center, flip) : status;
}

int SDL_RenderCopyEx(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_Rect *to,
                     double degrees, const SDL_Point *center, SDL_RendererFlip flip) {
  return SDL_RenderCopyExF(renderer, texture, from, to ? &(SDL_FRect){to->x, to->y, to->w, to->h} : NULL, degrees,
                           center ? &(SDL_FPoint){center->x, center->y} : NULL, flip);
}
