// Points, lines, rectangles and copies, from a program's coordinates to the canvas.
#include "render.h"

static struct area whole_area(const SDL_Renderer *r) {
  return (struct area){0, 0, r->view.port.w / r->view.scale.x, r->view.port.h / r->view.scale.y};
}

#define AREA(rect) ((rect) ? (struct area){(rect)->x, (rect)->y, (rect)->w, (rect)->h} : whole_area(renderer))

// FOR_EACH is the body of a function that takes an array.
#define FOR_EACH(items, action)           \
  REQUIRE_RENDERER(-1);                   \
  REQUIRE(items, -1);                     \
  for (int i = 0; i < count; i++) action; \
  return 0

// FAR is a distance in pixels that lies outside every surface, and that a float still holds exactly.
enum { FAR = 1 << 20 };

// The products are rounded to floats, as SDL's are.
static SDL_Rect in_pixels(const struct view *v, struct area a) {
  float x = a.x * v->scale.x, y = a.y * v->scale.y, w = a.w * v->scale.x, h = a.h * v->scale.y;
  return (SDL_Rect){coordinate(floor(v->port.x)) + coordinate(x), coordinate(floor(v->port.y)) + coordinate(y), coordinate(w), coordinate(h)};
}

static void fill_on(SDL_Renderer *r, SDL_Surface *s, struct area a) {
  if (a.w < 0) a = (struct area){a.x + a.w, a.y, -a.w, a.h};
  if (a.h < 0) a = (struct area){a.x, a.y + a.h, a.w, -a.h};
  // Cut off what lies far outside, so that the rest keeps its far edge.
  double left = -FAR / r->view.scale.x, top = -FAR / r->view.scale.y;
  if (a.x < left) a = (struct area){left, a.y, a.w - (left - a.x), a.h};
  if (a.y < top) a = (struct area){a.x, top, a.w, a.h - (top - a.y)};
  if (!(a.w > 0 && a.h > 0)) return;
  SDL_Rect pixels = in_pixels(&r->view, a);
  pixels.w = SDL_max(pixels.w, 1);
  pixels.h = SDL_max(pixels.h, 1);
  paint_rect(s, pixels, r->color, r->blend);
}

static int fill(SDL_Renderer *r, struct area a) {
  SDL_Surface s = canvas(r);
  fill_on(r, &s, a);
  return 0;
}

struct place { double x, y; };

static bool same_place(struct place a, struct place b) { return a.x == b.x && a.y == b.y; }

// path is a series of lines being drawn. Each leaves its end to the next, since blending would show a point drawn twice.
struct path {
  SDL_Renderer *renderer;
  SDL_Surface canvas;
  bool scaled;
  SDL_Rect within; // in the program's coordinates
  int points;
  bool moved;
  struct place first, last;
};

static void straight_line(SDL_Renderer *r, SDL_Surface *s, struct place from, struct place to, bool with_end) {
  struct area a = {SDL_min(from.x, to.x), SDL_min(from.y, to.y), fabs(to.x - from.x) + 1, fabs(to.y - from.y) + 1};
  if (!with_end && from.x == to.x) {
    a.y += to.y < from.y;
    a.h--;
  } else if (!with_end) {
    a.x += to.x < from.x;
    a.w--;
  }
  fill_on(r, s, a);
}

// line goes on from the path's last point. Its end is drawn if asked for, or if it was cut.
static void line(struct path *p, struct place to, bool with_end) {
  SDL_Renderer *r = p->renderer;
  SDL_Surface *s = &p->canvas;
  struct place from = p->last;
  if (from.x == to.x || from.y == to.y) return straight_line(r, s, from, to, with_end);
  int x = coordinate(round(from.x)), y = coordinate(round(from.y));
  SDL_Point whole = {coordinate(round(to.x)), coordinate(round(to.y))}, end = whole;
  if (!SDL_IntersectRectAndLine(&p->within, &x, &y, &end.x, &end.y)) return;
  int across = abs(end.x - x), down = abs(end.y - y), step_x = end.x < x ? -1 : 1, step_y = end.y < y ? -1 : 1;
  int major = SDL_max(across, down), minor = SDL_min(across, down);
  int count = major + (with_end || end.x != whole.x || end.y != whole.y);
  // Without a scale, every point lies inside the clip rectangle, and an opaque one can simply be stored.
  bool stores = !p->scaled && covers(r->color, r->blend);
  Uint32 pixel = pack(s->format, r->color);
  int left = s->clip_rect.x - p->within.x, top = s->clip_rect.y - p->within.y, size = s->format->BytesPerPixel, pitch = s->pitch;
  Uint8 *pixels = s->pixels;
  for (int i = 0, error = 2 * minor - major; i < count; i++, error += 2 * minor) {
    if (stores) store_pixel(pixels + (top + y) * pitch + (left + x) * size, size, pixel);
    else fill_on(r, s, (struct area){x, y, 1, 1});
    bool diagonal = error >= 0;
    if (diagonal) error -= 2 * major;
    if (diagonal || across >= down) x += step_x;
    if (diagonal || across < down) y += step_y;
  }
}

// Without a scale, SDL cuts a line's ends to whole pixels and clips it, which shifts it a little.
static struct path path_on(SDL_Renderer *r) {
  struct path p = {r, canvas(r), r->view.scale.x != 1 || r->view.scale.y != 1};
  SDL_Rect port = rounded_down(r->view.port), clip = p.canvas.clip_rect;
  if (p.scaled) p.within = (SDL_Rect){-MAX_IMAGE_SIDE, -MAX_IMAGE_SIDE, 3 * MAX_IMAGE_SIDE, 3 * MAX_IMAGE_SIDE};
  else p.within = (SDL_Rect){clip.x - port.x, clip.y - port.y, clip.w, clip.h};
  return p;
}

static void extend(struct path *p, double x, double y, bool is_last) {
  struct place to = p->scaled ? (struct place){x, y} : (struct place){coordinate(x), coordinate(y)};
  if (!p->points++) {
    p->first = p->last = to;
    return;
  }
  bool with_end = is_last && !(p->moved && same_place(to, p->first));
  line(p, to, with_end && p->scaled);
  if (with_end && !p->scaled) fill_on(p->renderer, &p->canvas, (struct area){to.x, to.y, 1, 1});
  p->moved |= !same_place(p->last, to);
  p->last = to;
}

static int outline(SDL_Renderer *r, struct area a) {
  double right = a.x + a.w - 1, bottom = a.y + a.h - 1;
  struct place corners[] = {{a.x, a.y}, {right, a.y}, {right, bottom}, {a.x, bottom}, {a.x, a.y}};
  struct path p = path_on(r);
  for (int i = 0; i < 5; i++) extend(&p, corners[i].x, corners[i].y, i == 4);
  return 0;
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
  FOR_EACH(points, SDL_RenderDrawPoint(renderer, points[i].x, points[i].y));
}

int SDL_RenderDrawPointsF(SDL_Renderer *renderer, const SDL_FPoint *points, int count) {
  FOR_EACH(points, SDL_RenderDrawPointF(renderer, points[i].x, points[i].y));
}

int SDL_RenderDrawLines(SDL_Renderer *renderer, const SDL_Point *points, int count) {
  REQUIRE_RENDERER(-1);
  REQUIRE(points, -1);
  struct path p = path_on(renderer);
  for (int i = 0; i < count; i++) extend(&p, points[i].x, points[i].y, i == count - 1);
  return 0;
}

int SDL_RenderDrawLinesF(SDL_Renderer *renderer, const SDL_FPoint *points, int count) {
  REQUIRE_RENDERER(-1);
  REQUIRE(points, -1);
  struct path p = path_on(renderer);
  for (int i = 0; i < count; i++) extend(&p, points[i].x, points[i].y, i == count - 1);
  return 0;
}

int SDL_RenderDrawRects(SDL_Renderer *renderer, const SDL_Rect *rects, int count) {
  FOR_EACH(rects, SDL_RenderDrawRect(renderer, rects + i));
}

int SDL_RenderDrawRectsF(SDL_Renderer *renderer, const SDL_FRect *rects, int count) {
  FOR_EACH(rects, SDL_RenderDrawRectF(renderer, rects + i));
}

int SDL_RenderFillRects(SDL_Renderer *renderer, const SDL_Rect *rects, int count) {
  FOR_EACH(rects, SDL_RenderFillRect(renderer, rects + i));
}

int SDL_RenderFillRectsF(SDL_Renderer *renderer, const SDL_FRect *rects, int count) {
  FOR_EACH(rects, SDL_RenderFillRectF(renderer, rects + i));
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
  if (texture->scale_mode == SDL_ScaleModeNearest) blit(texture->surface, from, &s, in_pixels(&r->view, to), flip);
  else blit_linear(texture->surface, from, &s, in_pixels(&r->view, to), flip);
  return 0;
}

static int copy_rotated(SDL_Renderer *r, SDL_Texture *texture, SDL_Rect from, struct area to, double degrees,
                        const SDL_FPoint *center, SDL_RendererFlip flip) {
  if (fmod(degrees, 360) == 0) return copy(r, texture, from, to, flip);
  SDL_Surface s = canvas(r);
  SDL_FPoint pivot = {(center ? center->x : to.w / 2) * r->view.scale.x, (center ? center->y : to.h / 2) * r->view.scale.y};
  blit_rotated(texture->surface, from, &s, in_pixels(&r->view, to), flip, degrees, pivot, texture->scale_mode != SDL_ScaleModeNearest);
  return 0;
}

int SDL_RenderCopy(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_Rect *to) {
  SDL_Rect cut;
  int status = prepare_copy(renderer, texture, from, &cut);
  return status > 0 ? copy(renderer, texture, cut, AREA(to), SDL_FLIP_NONE) : status;
}

int SDL_RenderCopyF(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_FRect *to) {
  SDL_Rect cut;
  int status = prepare_copy(renderer, texture, from, &cut);
  return status > 0 ? copy(renderer, texture, cut, AREA(to), SDL_FLIP_NONE) : status;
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
