// A renderer's viewport, clip rectangle, scale and logical size.
#include "render.h"

// fit scales the logical size to the output, and centres it.
static void fit(SDL_Renderer *r, struct view *v, const SDL_Surface *s) {
  v->port = whole_view(s).port;
  if (!v->logical_w || !v->logical_h) return;
  float wanted = (float)v->logical_w / v->logical_h, actual = (float)s->w / s->h;
  bool same_shape = fabsf(wanted - actual) < 0.0001 && !r->integer_scale;
  bool fills_width = wanted > actual;
  const char *mode = SDL_GetHint("SDL_RENDER_LOGICAL_SIZE_MODE");
  if (mode && (*mode == '1' || !strcasecmp(mode, "overscan")) && !r->integer_scale) fills_width = !fills_width;

  float scale = fills_width || same_shape ? (float)s->w / v->logical_w : (float)s->h / v->logical_h;
  if (r->integer_scale) scale = SDL_max(floorf(scale), 1);
  int w = coordinate(v->logical_w * scale), h = coordinate(v->logical_h * scale);
  if (same_shape || (fills_width && !r->integer_scale)) w = s->w;
  if (same_shape || (!fills_width && !r->integer_scale)) h = s->h;
  v->port = (struct area){(s->w - w) / 2, (s->h - h) / 2, w, h};
  v->scale = (SDL_FPoint){scale, scale};
}

static struct view *window_view(SDL_Renderer *r) { return r->target ? &r->own_view : &r->view; }

void window_resized(SDL_Renderer *r) {
  r->surface = r->window->surface;
  r->stale = false;
  fit(r, window_view(r), r->surface);
}

int SDL_RenderSetLogicalSize(SDL_Renderer *renderer, int w, int h) {
  REQUIRE_RENDERER(-1);
  REQUIRE(w >= 0 && h >= 0, -1);
  struct view *v = &renderer->view;
  v->logical_w = h ? w : 0;
  v->logical_h = w ? h : 0;
  v->scale = (SDL_FPoint){1, 1};
  fit(renderer, v, output(renderer));
  return 0;
}

void SDL_RenderGetLogicalSize(SDL_Renderer *renderer, int *w, int *h) {
  REQUIRE_RENDERER((void)0);
  PUT(w, renderer->view.logical_w);
  PUT(h, renderer->view.logical_h);
}

int SDL_RenderSetIntegerScale(SDL_Renderer *renderer, SDL_bool enable) {
  REQUIRE_RENDERER(-1);
  renderer->integer_scale = enable;
  if (renderer->view.logical_w) fit(renderer, &renderer->view, output(renderer));
  return 0;
}

SDL_bool SDL_RenderGetIntegerScale(SDL_Renderer *renderer) {
  REQUIRE_RENDERER(SDL_FALSE);
  return renderer->integer_scale;
}

int SDL_RenderSetScale(SDL_Renderer *renderer, float x, float y) {
  REQUIRE_RENDERER(-1);
  REQUIRE(x > 0 && y > 0 && isfinite(x + y), -1);
  renderer->view.scale = (SDL_FPoint){x, y};
  return 0;
}

void SDL_RenderGetScale(SDL_Renderer *renderer, float *x, float *y) {
  REQUIRE_RENDERER((void)0);
  PUT(x, renderer->view.scale.x);
  PUT(y, renderer->view.scale.y);
}

static struct area scaled(const struct view *v, SDL_Rect r) {
  double x = v->scale.x, y = v->scale.y;
  return (struct area){r.x * x, r.y * y, r.w * x, r.h * y};
}

static SDL_Rect unscaled(const struct view *v, struct area a) {
  return rounded_down((struct area){a.x / v->scale.x, a.y / v->scale.y, a.w / v->scale.x, a.h / v->scale.y});
}

int SDL_RenderSetViewport(SDL_Renderer *renderer, const SDL_Rect *rect) {
  REQUIRE_RENDERER(-1);
  renderer->view.port = rect ? scaled(&renderer->view, *rect) : whole_view(output(renderer)).port;
  return 0;
}

void SDL_RenderGetViewport(SDL_Renderer *renderer, SDL_Rect *rect) {
  REQUIRE_RENDERER((void)0);
  PUT(rect, unscaled(&renderer->view, renderer->view.port));
}

int SDL_RenderSetClipRect(SDL_Renderer *renderer, const SDL_Rect *rect) {
  REQUIRE_RENDERER(-1);
  struct view *v = &renderer->view;
  v->clipped = rect && rect->w >= 0 && rect->h >= 0;
  v->clip = v->clipped ? scaled(v, *rect) : (struct area){0};
  return 0;
}

void SDL_RenderGetClipRect(SDL_Renderer *renderer, SDL_Rect *rect) {
  REQUIRE_RENDERER((void)0);
  PUT(rect, unscaled(&renderer->view, renderer->view.clip));
}

SDL_bool SDL_RenderIsClipEnabled(SDL_Renderer *renderer) { return renderer && renderer->view.clipped; }

static SDL_FPoint logical_point(const struct view *v, int x, int y) {
  return (SDL_FPoint){(x - v->port.x) / v->scale.x, (y - v->port.y) / v->scale.y};
}

void SDL_RenderWindowToLogical(SDL_Renderer *renderer, int x, int y, float *logical_x, float *logical_y) {
  REQUIRE_RENDERER((void)0);
  SDL_FPoint p = logical_point(&renderer->view, x, y);
  PUT(logical_x, p.x);
  PUT(logical_y, p.y);
}

void SDL_RenderLogicalToWindow(SDL_Renderer *renderer, float logical_x, float logical_y, int *x, int *y) {
  REQUIRE_RENDERER((void)0);
  const struct view *v = &renderer->view;
  PUT(x, coordinate((float)(logical_x * v->scale.x + v->port.x)));
  PUT(y, coordinate((float)(logical_y * v->scale.y + v->port.y)));
}

// A motion never rounds to none.
static Sint32 logical_step(Sint32 d, float scale) { return d < 0 ? SDL_min(coordinate(d / scale), -1) : SDL_max(coordinate(d / scale), !!d); }

void to_logical(Sint32 *x, Sint32 *y, Sint32 *dx, Sint32 *dy) {
  SDL_Renderer *r = SDL_GetRenderer(the_window);
  if (!r || !window_view(r)->logical_w) return;
  const struct view *v = window_view(r);
  SDL_FPoint p = logical_point(v, *x, *y);
  *x = coordinate(p.x);
  *y = coordinate(p.y);
  PUT(dx, logical_step(*dx, v->scale.x));
  PUT(dy, logical_step(*dy, v->scale.y));
}
