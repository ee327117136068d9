// What the renderer's files share.
#pragma once
#include "internal.h"

#define canvas __sdl_canvas

// view maps a program's coordinates to pixels. The window and a target texture each have their own.
struct view {
  SDL_Rect port; // in pixels
  SDL_Rect clip; // in pixels, from the port's corner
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
};

#define REQUIRE_RENDERER(failure) \
  if (!renderer || !renderer->alive) return SDL_SetError("Invalid renderer"), failure
#define REQUIRE_TEXTURE(failure) \
  if (!texture || !texture->renderer) return SDL_SetError("Invalid texture"), failure

// canvas returns the surface to draw on, clipped as the view says.
SDL_Surface canvas(SDL_Renderer *renderer);
