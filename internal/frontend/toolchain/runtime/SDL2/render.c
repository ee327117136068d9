// A renderer's life and state, and presenting.
#include "render.h"

// Programs destroy a renderer after its window has taken it along. Static ones make that harmless.
static SDL_Renderer renderers[16];

const Uint32 native_formats[TEXTURE_FORMATS] = {
    SDL_PIXELFORMAT_ARGB8888, SDL_PIXELFORMAT_ABGR8888, SDL_PIXELFORMAT_RGBA8888, SDL_PIXELFORMAT_BGRA8888,
    SDL_PIXELFORMAT_RGB888,   SDL_PIXELFORMAT_BGR888,   SDL_PIXELFORMAT_RGB565,   SDL_PIXELFORMAT_RGB555,
};

SDL_Renderer *SDL_CreateSoftwareRenderer(SDL_Surface *surface) {
  REQUIRE(surface, NULL);
  if (!check_target(surface)) return NULL;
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

SDL_Surface canvas(SDL_Renderer *r) {
  SDL_Surface s = *output(r);
  if (r->stale && !r->target) copy_bytes(s.pixels, screen.pixels, s.pitch * s.h), r->stale = false;
  SDL_Rect port = rounded_down(r->view.port), clip = rounded_down(r->view.clip);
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
  SDL_Rect all = bounds(&s), port = rounded_down(renderer->view.port), whole = rect ? *rect : port, r;
  if (!format) format = s.format->format;
  if (!SDL_IntersectRect(&whole, &all, &r) || !SDL_IntersectRect(&r, &port, &r)) return 0;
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
  if (texture) {
    renderer->view.logical_w = texture->surface->w;
    renderer->view.logical_h = texture->surface->h;
  }
  renderer->target = texture;
  return 0;
}

SDL_Renderer *SDL_GetRenderer(SDL_Window *window) { return window ? window->renderer : NULL; }
SDL_Texture *SDL_GetRenderTarget(SDL_Renderer *renderer) { return renderer ? renderer->target : NULL; }
SDL_bool SDL_RenderTargetSupported(SDL_Renderer *renderer) { return renderer != NULL; }

SDL_Window *SDL_RenderGetWindow(SDL_Renderer *renderer) {
  REQUIRE_RENDERER(NULL);
  return renderer->window;
}

// Drawing is never put off, so there is nothing to flush.
int SDL_RenderFlush(SDL_Renderer *renderer) {
  REQUIRE_RENDERER(-1);
  return 0;
}

int SDL_GetNumRenderDrivers(void) { return 1; }

int SDL_GetRenderDriverInfo(int index, SDL_RendererInfo *info) {
  REQUIRE(index == 0 && info, -1);
  *info = (SDL_RendererInfo){.name = "software",
                             .flags = SDL_RENDERER_SOFTWARE | SDL_RENDERER_TARGETTEXTURE | SDL_RENDERER_PRESENTVSYNC,
                             .num_texture_formats = TEXTURE_FORMATS,
                             .max_texture_width = MAX_IMAGE_SIDE,
                             .max_texture_height = MAX_IMAGE_SIDE};
  memcpy(info->texture_formats, native_formats, sizeof native_formats);
  return 0;
}

int SDL_GetRendererInfo(SDL_Renderer *renderer, SDL_RendererInfo *info) {
  REQUIRE_RENDERER(-1);
  if (SDL_GetRenderDriverInfo(0, info)) return -1;
  if (!renderer->vsync) info->flags &= ~SDL_RENDERER_PRESENTVSYNC;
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
