// Loading into textures. These are apart so that other programs need not link the renderer.
#include "image.h"

static SDL_Texture *into_texture(SDL_Renderer *renderer, SDL_Surface *surface) {
  if (!surface) return NULL;
  SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, surface);
  SDL_FreeSurface(surface);
  return texture;
}

SDL_Texture *IMG_LoadTexture(SDL_Renderer *renderer, const char *path) { return into_texture(renderer, IMG_Load(path)); }

SDL_Texture *IMG_LoadTexture_RW(SDL_Renderer *renderer, SDL_RWops *stream, int close) {
  return into_texture(renderer, IMG_Load_RW(stream, close));
}

SDL_Texture *IMG_LoadTextureTyped_RW(SDL_Renderer *renderer, SDL_RWops *stream, int close, const char *type) {
  return into_texture(renderer, IMG_LoadTyped_RW(stream, close, type));
}
