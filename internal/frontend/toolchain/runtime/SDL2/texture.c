// A texture is a surface that belongs to a renderer.
#include "render.h"
#include "yuv.h"

// Programs destroy textures after their renderer has taken them along. So that this is harmless, a
// destroyed texture waits here for reuse. They are made in static memory first, which no leak check sees.
static SDL_Texture *spare, first_textures[256];
static size_t first_used;

static SDL_ScaleMode hinted_scale_mode(void) {
  const char *hint = SDL_GetHint(SDL_HINT_RENDER_SCALE_QUALITY);
  if (!hint) return SDL_ScaleModeNearest;
  if (*hint == '1' || !strcasecmp(hint, "linear")) return SDL_ScaleModeLinear;
  return *hint == '2' || !strcasecmp(hint, "best") ? SDL_ScaleModeBest : SDL_ScaleModeNearest;
}

static SDL_Texture *adopt(SDL_Renderer *renderer, SDL_Surface *surface, SDL_TextureAccess access) {
  if (!surface) return NULL;
  SDL_Texture *t = spare;
  if (t) spare = t->next;
  else t = first_used < SDL_arraysize(first_textures) ? &first_textures[first_used++] : malloc(sizeof *t);
  if (!t) return SDL_FreeSurface(surface), SDL_OutOfMemory(), NULL;
  *t = (SDL_Texture){renderer, surface, access, renderer->textures, &renderer->textures, hinted_scale_mode(), surface->format->format};
  if (t->next) t->next->link = &t->next;
  return renderer->textures = t;
}

SDL_Texture *SDL_CreateTexture(SDL_Renderer *renderer, Uint32 format, int access, int w, int h) {
  REQUIRE_RENDERER(NULL);
  if (w <= 0 || h <= 0) return SDL_SetError("Texture dimensions can't be 0"), NULL;
  if (SDL_ISPIXELFORMAT_INDEXED(format)) return SDL_SetError("Palettized textures are not supported"), NULL;
  if (!format) format = SDL_PIXELFORMAT_ARGB8888;
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, w, h, 0, is_yuv(format) ? SDL_PIXELFORMAT_RGB888 : format);
  if (surface) surface->blend_ = SDL_BLENDMODE_NONE;
  SDL_Texture *texture = adopt(renderer, surface, access);
  if (texture) texture->format = format;
  return texture;
}

// format_for is the surface's own format, if that is recommended and has room for its transparency.
static Uint32 format_for(const SDL_Surface *s) {
  const SDL_PixelFormat *f = s->format;
  if (s->keyed_ && !f->Amask) return f->format == SDL_PIXELFORMAT_BGR888 ? SDL_PIXELFORMAT_ABGR8888 : SDL_PIXELFORMAT_ARGB8888;
  for (int i = 0; i < TEXTURE_FORMATS; i++)
    if (native_formats[i] == f->format) return f->format;
  return f->Amask || (f->palette && palette_has_alpha(f->palette)) ? SDL_PIXELFORMAT_ARGB8888 : SDL_PIXELFORMAT_RGB888;
}

SDL_Texture *SDL_CreateTextureFromSurface(SDL_Renderer *renderer, SDL_Surface *surface) {
  REQUIRE_RENDERER(NULL);
  REQUIRE(surface && surface->pixels && surface->w && surface->h, NULL);
  SDL_Surface *copy = SDL_ConvertSurfaceFormat(surface, format_for(surface), 0);
  if (copy) copy->blend_ = surface->keyed_ ? SDL_BLENDMODE_BLEND : surface->blend_;
  return adopt(renderer, copy, SDL_TEXTUREACCESS_STATIC);
}

void SDL_DestroyTexture(SDL_Texture *texture) {
  if (!texture || !texture->renderer) return;
  if (texture->renderer->target == texture) SDL_SetRenderTarget(texture->renderer, NULL);
  if ((*texture->link = texture->next)) texture->next->link = texture->link;
  SDL_FreeSurface(texture->locked_surface);
  SDL_FreeSurface(texture->surface);
  free(texture->yuv);
  *texture = (SDL_Texture){.next = spare};
  spare = texture;
}

int SDL_QueryTexture(SDL_Texture *texture, Uint32 *format, int *access, int *w, int *h) {
  REQUIRE_TEXTURE(-1);
  SDL_Surface *s = texture->surface;
  PUT(format, texture->format);
  PUT(access, texture->access);
  PUT(w, s->w);
  PUT(h, s->h);
  return 0;
}

int SDL_UpdateTexture(SDL_Texture *texture, const SDL_Rect *rect, const void *pixels, int pitch) {
  REQUIRE_TEXTURE(-1);
  SDL_Surface *s = texture->surface;
  SDL_Rect r = bounds(s);
  if (rect && !SDL_IntersectRect(rect, &r, &r)) return 0;
  if (is_yuv(texture->format)) return draw_yuv(texture->format, pixels, pitch, s, r);
  int row_size = r.w * s->format->BytesPerPixel;
  if (!check_pixels(pixels, pitch, row_size, r.h)) return -1;
  return copy_rows(pixel_at(s, r.x, r.y), s->pitch, pixels, pitch, row_size, r.h), 0;
}

static int yuv_pitch(const SDL_Texture *t) { return is_packed_yuv(t->format) ? (t->surface->w + 1) / 2 * 4 : t->surface->w; }

static int lock_yuv(SDL_Texture *t, SDL_Rect r, void **pixels, int *pitch) {
  SDL_Rect all = bounds(t->surface);
  if (!is_packed_yuv(t->format) && !SDL_RectEquals(&r, &all)) return SDL_SetError("A texture of several planes can be locked only as a whole");
  // No format needs more than two bytes for a pixel.
  if (!t->yuv) t->yuv = calloc(all.w + 1, 2 * (all.h + 1));
  if (!t->yuv) return SDL_OutOfMemory();
  t->locked_yuv = r;
  *pixels = t->yuv;
  *pitch = yuv_pitch(t);
  return 0;
}

int SDL_LockTexture(SDL_Texture *texture, const SDL_Rect *rect, void **pixels, int *pitch) {
  REQUIRE_TEXTURE(-1);
  REQUIRE(pixels && pitch, -1);
  if (texture->access != SDL_TEXTUREACCESS_STREAMING) return SDL_SetError("SDL_LockTexture(): texture must be streaming");
  SDL_Rect r = bounds(texture->surface);
  if (rect && !(SDL_IntersectRect(rect, &r, &r) && SDL_RectEquals(rect, &r))) return SDL_InvalidParamError("rect");
  if (is_yuv(texture->format)) return lock_yuv(texture, r, pixels, pitch);
  *pixels = pixel_at(texture->surface, r.x, r.y);
  *pitch = texture->surface->pitch;
  return 0;
}

int SDL_LockTextureToSurface(SDL_Texture *texture, const SDL_Rect *rect, SDL_Surface **surface) {
  REQUIRE_TEXTURE(-1);
  REQUIRE(surface, -1);
  SDL_UnlockTexture(texture);
  SDL_Rect r = bounds(texture->surface);
  if (rect) SDL_IntersectRect(rect, &r, &r);
  void *pixels;
  int pitch;
  if (SDL_LockTexture(texture, &r, &pixels, &pitch)) return -1;
  SDL_Surface *lent = SDL_CreateRGBSurfaceWithFormatFrom(pixels, r.w, r.h, 0, pitch, texture->format);
  if (!lent) return -1;
  *surface = texture->locked_surface = lent;
  return 0;
}

void SDL_UnlockTexture(SDL_Texture *texture) {
  if (!texture || !texture->renderer) return;
  SDL_FreeSurface(texture->locked_surface);
  texture->locked_surface = NULL;
  if (texture->locked_yuv.w) draw_yuv(texture->format, texture->yuv, yuv_pitch(texture), texture->surface, texture->locked_yuv);
  texture->locked_yuv.w = 0;
}

static SDL_Surface *surface_of(SDL_Texture *texture) { return texture ? texture->surface : NULL; }

int SDL_SetTextureColorMod(SDL_Texture *t, Uint8 r, Uint8 g, Uint8 b) { return SDL_SetSurfaceColorMod(surface_of(t), r, g, b); }
int SDL_GetTextureColorMod(SDL_Texture *t, Uint8 *r, Uint8 *g, Uint8 *b) { return SDL_GetSurfaceColorMod(surface_of(t), r, g, b); }
int SDL_SetTextureAlphaMod(SDL_Texture *t, Uint8 alpha) { return SDL_SetSurfaceAlphaMod(surface_of(t), alpha); }
int SDL_GetTextureAlphaMod(SDL_Texture *t, Uint8 *alpha) { return SDL_GetSurfaceAlphaMod(surface_of(t), alpha); }
int SDL_SetTextureBlendMode(SDL_Texture *t, SDL_BlendMode mode) { return SDL_SetSurfaceBlendMode(surface_of(t), mode); }
int SDL_GetTextureBlendMode(SDL_Texture *t, SDL_BlendMode *mode) { return SDL_GetSurfaceBlendMode(surface_of(t), mode); }

int SDL_SetTextureScaleMode(SDL_Texture *texture, SDL_ScaleMode mode) {
  REQUIRE_TEXTURE(-1);
  texture->scale_mode = mode;
  return 0;
}

int SDL_GetTextureScaleMode(SDL_Texture *texture, SDL_ScaleMode *mode) {
  REQUIRE_TEXTURE(-1);
  PUT(mode, texture->scale_mode);
  return 0;
}

int SDL_SetTextureUserData(SDL_Texture *texture, void *data) {
  REQUIRE_TEXTURE(-1);
  texture->user_data = data;
  return 0;
}

void *SDL_GetTextureUserData(SDL_Texture *texture) {
  REQUIRE_TEXTURE(NULL);
  return texture->user_data;
}
