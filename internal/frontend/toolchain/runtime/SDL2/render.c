// A renderer's life and state, and presenting.
#include "render.h"

// Programs destroy a renderer after its window has taken it along. Static ones make that harmless.
static SDL_Renderer renderers[16];

static SDL_Surface *output(SDL_Renderer *r) { return r->target ? r->target->surface : r->surface; }
static struct view whole_view(const SDL_Surface *s) { return (struct view){.port = bounds(s), .scale = {1, 1}}; }

// fit scales the logical size to the output, and centres it.
static void fit(SDL_Renderer *r, struct view *v, const SDL_Surface *s) {
  v->port = bounds(s);
  if (!v->logical_w || !v->logical_h) return;
  float scale = SDL_min((float)s->w / v->logical_w, (float)s->h / v->logical_h);
  if (r->integer_scale) scale = SDL_max(floorf(scale), 1);
  int w = coordinate(v->logical_w * (double)scale + 0.001), h = coordinate(v->logical_h * (double)scale + 0.001);
  v->port = (SDL_Rect){(s->w - w) / 2, (s->h - h) / 2, w, h};
  v->scale = (SDL_FPoint){scale, scale};
}

static struct view *window_view(SDL_Renderer *r) { return r->target ? &r->own_view : &r->view; }

SDL_Renderer *SDL_CreateSoftwareRenderer(SDL_Surface *surface) {
  REQUIRE(surface, NULL);
  if (!check_surface(surface)) return NULL;
  for (SDL_Renderer *r = renderers; r < renderers + SDL_arraysize(renderers); r++)
    if (!r->alive) return *r = (SDL_Renderer){.alive = true, .surface = surface, .view = whole_view(surface)}, r;
  return SDL_SetError("Too many renderers"), NULL;
}

SDL_Renderer *SDL_CreateRenderer(SDL_Window *window, int index, Uint32 flags) {
  SDL_Surface *surface = SDL_GetWindowSurface(window);
  if (!surface) return NULL;
  if (window->renderer) return SDL_SetError("Renderer already associated with window"), NULL;
  SDL_Renderer *r = window->renderer = SDL_CreateSoftwareRenderer(surface);
  const char *hint = SDL_GetHint(SDL_HINT_RENDER_VSYNC);
  if (r) r->window = window, r->vsync = hint ? *hint != '0' : flags & SDL_RENDERER_PRESENTVSYNC;
  return r;
}

int SDL_CreateWindowAndRenderer(int w, int h, Uint32 flags, SDL_Window **window, SDL_Renderer **renderer) {
  *window = SDL_CreateWindow(NULL, 0, 0, w, h, flags);
  *renderer = *window ? SDL_CreateRenderer(*window, -1, 0) : NULL;
  return *renderer ? 0 : -1;
}

void SDL_DestroyRenderer(SDL_Renderer *renderer) {
  if (!renderer || !renderer->alive) return;
  while (renderer->textures) SDL_DestroyTexture(renderer->textures);
  if (renderer->window) renderer->window->renderer = NULL;
  renderer->alive = false;
}

void release_renderer(SDL_Renderer *renderer) { SDL_DestroyRenderer(renderer); }

void window_resized(SDL_Renderer *r) {
  r->surface = r->window->surface, r->stale = false;
  fit(r, window_view(r), r->surface);
}

SDL_Surface canvas(SDL_Renderer *r) {
  SDL_Surface s = *output(r);
  if (r->stale && !r->target) copy_bytes(s.pixels, screen.pixels, s.pitch * s.h), r->stale = false;
  SDL_Rect port = r->view.port, clip = r->view.clip;
  clip.x += port.x, clip.y += port.y;
  if (r->view.clipped) SDL_IntersectRect(&port, &clip, &port);
  SDL_SetClipRect(&s, &port);
  return s;
}

int SDL_RenderClear(SDL_Renderer *renderer) {
  REQUIRE_RENDERER(-1);
  SDL_Surface s = *output(renderer);
  s.clip_rect = bounds(&s);
  paint_rect(&s, s.clip_rect, renderer->color, SDL_BLENDMODE_NONE);
  if (!renderer->target) renderer->stale = false;
  return 0;
}

// The surface trades pixels with the screen. Most frames begin with a clear, and then nothing is copied.
void SDL_RenderPresent(SDL_Renderer *renderer) {
  REQUIRE_RENDERER((void)0);
  if (!renderer->window) return;
  if (!renderer->stale) {
    void *drawn = renderer->surface->pixels;
    renderer->surface->pixels = screen.pixels, screen.pixels = drawn, renderer->stale = true;
  }
  show_screen();
  Sint64 period = SECOND / REFRESH_RATE;
  if (renderer->vsync) wait_until((__emterp_sdl_now() / period + 1) * period, false);
}

int SDL_RenderReadPixels(SDL_Renderer *renderer, const SDL_Rect *rect, Uint32 format, void *pixels, int pitch) {
  REQUIRE_RENDERER(-1);
  SDL_Surface s = canvas(renderer);
  SDL_Rect all = bounds(&s), whole = rect ? *rect : renderer->view.port, r;
  if (!format) format = s.format->format;
  if (!SDL_IntersectRect(&whole, &all, &r) || !SDL_IntersectRect(&r, &renderer->view.port, &r)) return 0;
  int size = SDL_BYTESPERPIXEL(format);
  if (whole.w > MAX_IMAGE_SIDE || whole.h > MAX_IMAGE_SIDE) return SDL_InvalidParamError("rect");
  if (!check_pixels(pixels, pitch, whole.w * size, whole.h)) return -1;
  Uint8 *out = (Uint8 *)pixels + (r.y - whole.y) * pitch + (r.x - whole.x) * size;
  return SDL_ConvertPixels(r.w, r.h, s.format->format, pixel_at(&s, r.x, r.y), s.pitch, format, out, pitch);
}

int SDL_SetRenderTarget(SDL_Renderer *renderer, SDL_Texture *texture) {
  REQUIRE_RENDERER(-1);
  if (texture == renderer->target) return 0;
  if (texture && (texture->renderer != renderer || texture->access != SDL_TEXTUREACCESS_TARGET))
    return SDL_SetError("Texture not created with SDL_TEXTUREACCESS_TARGET by this renderer");
  if (!renderer->target) renderer->own_view = renderer->view;
  renderer->view = texture ? whole_view(texture->surface) : renderer->own_view;
  renderer->target = texture;
  return 0;
}

SDL_Renderer *SDL_GetRenderer(SDL_Window *window) { return window ? window->renderer : NULL; }
SDL_Texture *SDL_GetRenderTarget(SDL_Renderer *renderer) { return renderer ? renderer->target : NULL; }
SDL_bool SDL_RenderTargetSupported(SDL_Renderer *renderer) { return renderer != NULL; }
SDL_bool SDL_RenderIsClipEnabled(SDL_Renderer *renderer) { return renderer && renderer->view.clipped; }

int SDL_GetRendererInfo(SDL_Renderer *renderer, SDL_RendererInfo *info) {
  REQUIRE_RENDERER(-1);
  Uint32 flags = SDL_RENDERER_SOFTWARE | SDL_RENDERER_TARGETTEXTURE | (renderer->vsync ? SDL_RENDERER_PRESENTVSYNC : 0);
  *info = (SDL_RendererInfo){"software", flags, 2, {SDL_PIXELFORMAT_ARGB8888, SDL_PIXELFORMAT_RGB888}, MAX_IMAGE_SIDE, MAX_IMAGE_SIDE};
  return 0;
}

int SDL_GetRendererOutputSize(SDL_Renderer *renderer, int *w, int *h) {
  REQUIRE_RENDERER(-1);
  return PUT(w, output(renderer)->w), PUT(h, output(renderer)->h), 0;
}

int SDL_RenderSetVSync(SDL_Renderer *renderer, int enable) {
  REQUIRE_RENDERER(-1);
  return renderer->vsync = enable, 0;
}

int SDL_RenderSetLogicalSize(SDL_Renderer *renderer, int w, int h) {
  REQUIRE_RENDERER(-1);
  REQUIRE(w >= 0 && h >= 0, -1);
  struct view *v = &renderer->view;
  v->logical_w = h ? w : 0, v->logical_h = w ? h : 0, v->scale = (SDL_FPoint){1, 1};
  return fit(renderer, v, output(renderer)), 0;
}

void SDL_RenderGetLogicalSize(SDL_Renderer *renderer, int *w, int *h) {
  REQUIRE_RENDERER((void)0);
  PUT(w, renderer->view.logical_w), PUT(h, renderer->view.logical_h);
}

int SDL_RenderSetIntegerScale(SDL_Renderer *renderer, SDL_bool enable) {
  REQUIRE_RENDERER(-1);
  renderer->integer_scale = enable;
  if (renderer->view.logical_w) fit(renderer, &renderer->view, output(renderer));
  return 0;
}

int SDL_RenderSetScale(SDL_Renderer *renderer, float x, float y) {
  REQUIRE_RENDERER(-1);
  REQUIRE(x > 0 && y > 0 && isfinite(x + y), -1);
  return renderer->view.scale = (SDL_FPoint){x, y}, 0;
}

void SDL_RenderGetScale(SDL_Renderer *renderer, float *x, float *y) {
  REQUIRE_RENDERER((void)0);
  PUT(x, renderer->view.scale.x), PUT(y, renderer->view.scale.y);
}

static SDL_Rect scaled(SDL_Rect r, double x, double y) {
  return (SDL_Rect){coordinate(floor(r.x * x)), coordinate(floor(r.y * y)), coordinate(r.w * x + 0.001), coordinate(r.h * y + 0.001)};
}

static SDL_Rect unscaled(const struct view *v, SDL_Rect r) { return scaled(r, 1.0 / v->scale.x, 1.0 / v->scale.y); }

int SDL_RenderSetViewport(SDL_Renderer *renderer, const SDL_Rect *rect) {
  REQUIRE_RENDERER(-1);
  struct view *v = &renderer->view;
  return v->port = rect ? scaled(*rect, v->scale.x, v->scale.y) : bounds(output(renderer)), 0;
}

void SDL_RenderGetViewport(SDL_Renderer *renderer, SDL_Rect *rect) {
  REQUIRE_RENDERER((void)0);
  PUT(rect, unscaled(&renderer->view, renderer->view.port));
}

int SDL_RenderSetClipRect(SDL_Renderer *renderer, const SDL_Rect *rect) {
  REQUIRE_RENDERER(-1);
  struct view *v = &renderer->view;
  v->clipped = rect && rect->w >= 0 && rect->h >= 0;
  return v->clip = v->clipped ? scaled(*rect, v->scale.x, v->scale.y) : (SDL_Rect){0}, 0;
}

void SDL_RenderGetClipRect(SDL_Renderer *renderer, SDL_Rect *rect) {
  REQUIRE_RENDERER((void)0);
  PUT(rect, unscaled(&renderer->view, renderer->view.clip));
}

void SDL_RenderWindowToLogical(SDL_Renderer *renderer, int x, int y, float *logical_x, float *logical_y) {
  REQUIRE_RENDERER((void)0);
  const struct view *v = window_view(renderer);
  PUT(logical_x, ((float)x - v->port.x) / v->scale.x), PUT(logical_y, ((float)y - v->port.y) / v->scale.y);
}

// A motion never rounds to none.
static Sint32 logical_step(Sint32 d, float scale) { return d < 0 ? SDL_min(coordinate(d / scale), -1) : SDL_max(coordinate(d / scale), !!d); }

void to_logical(Sint32 *x, Sint32 *y, Sint32 *dx, Sint32 *dy) {
  SDL_Renderer *r = SDL_GetRenderer(the_window);
  if (!r || !window_view(r)->logical_w) return;
  SDL_FPoint p = {0}, scale = window_view(r)->scale;
  SDL_RenderWindowToLogical(r, *x, *y, &p.x, &p.y);
  *x = coordinate(p.x), *y = coordinate(p.y);
  PUT(dx, logical_step(*dx, scale.x)), PUT(dy, logical_step(*dy, scale.y));
}

int SDL_SetRenderDrawColor(SDL_Renderer *renderer, Uint8 r, Uint8 g, Uint8 b, Uint8 a) {
  REQUIRE_RENDERER(-1);
  return renderer->color = argb(a, r, g, b), 0;
}

int SDL_GetRenderDrawColor(SDL_Renderer *renderer, Uint8 *r, Uint8 *g, Uint8 *b, Uint8 *a) {
  REQUIRE_RENDERER(-1);
  SDL_Color c = to_color(renderer->color);
  return PUT(r, c.r), PUT(g, c.g), PUT(b, c.b), PUT(a, c.a), 0;
}

int SDL_SetRenderDrawBlendMode(SDL_Renderer *renderer, SDL_BlendMode mode) {
  REQUIRE_RENDERER(-1);
  return check_blend_mode(mode) ? (renderer->blend = mode, 0) : -1;
}

int SDL_GetRenderDrawBlendMode(SDL_Renderer *renderer, SDL_BlendMode *mode) {
  REQUIRE_RENDERER(-1);
  return PUT(mode, renderer->blend), 0;
}
