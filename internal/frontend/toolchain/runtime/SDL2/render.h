// What the renderer's files share.
#pragma once
#include "internal.h"

#define canvas __sdl_canvas
#define native_formats __sdl_native_formats

// area is a rectangle of doubles, which hold both a program's ints and its floats.
struct area { double x, y, w, h; };

INLINE SDL_Rect rounded_down(struct area a) {
  return (SDL_Rect){coordinate(floor(a.x)), coordinate(floor(a.y)), coordinate(floor(a.w)), coordinate(floor(a.h))};
}

// view maps a program's coordinates to pixels. The window and a target texture each have their own.
struct view {
  struct area port; // in pixels
  struct area clip; // in pixels, from the port's corner
  bool clipped;
  SDL_FPoint scale;
  int logical_w, logical_h;
};

struct SDL_Renderer {
  bool alive, vsync, integer_scale;
  // stale says that the last frame has gone to the screen, and the surface holds the one before it.
  bool stale;
  SDL_Window *window;
  SDL_Surface *surface;
  SDL_Texture *target, *textures;
  struct view view, own_view; // own_view is kept while there is a target
  Uint32 color;
  SDL_BlendMode blend;
};

struct SDL_Texture {
  SDL_Renderer *renderer; // null once destroyed
  SDL_Surface *surface;
  SDL_TextureAccess access;
  SDL_Texture *next, **link; // in the renderer's list
  SDL_ScaleMode scale_mode;
  Uint32 format; // the surface's, unless it is YUV
  void *user_data;
  SDL_Surface *locked_surface; // lent by SDL_LockTextureToSurface
  void *yuv; // lent by SDL_LockTexture, and converted by SDL_UnlockTexture
  SDL_Rect locked_yuv;
};

#define REQUIRE_RENDERER(failure) \
  if (!renderer || !renderer->alive) return SDL_SetError("Invalid renderer"), failure
#define REQUIRE_TEXTURE(failure) \
  if (!texture || !texture->renderer) return SDL_SetError("Invalid texture"), failure

enum { TEXTURE_FORMATS = 8 };
// native_formats are those that a texture made from a surface can have, and that the renderer recommends.
extern const Uint32 native_formats[TEXTURE_FORMATS];

INLINE SDL_Surface *output(SDL_Renderer *r) { return r->target ? r->target->surface : r->surface; }
INLINE struct view whole_view(const SDL_Surface *s) { return (struct view){.port = {0, 0, s->w, s->h}, .scale = {1, 1}}; }

// canvas returns the surface to draw on, clipped as the view says.
SDL_Surface canvas(SDL_Renderer *renderer);
