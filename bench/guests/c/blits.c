// Draws frames of 1280x720 with SDL in one way: blits KIND FRAMES.
#include <SDL2/SDL.h>
#include <stdio.h>
#include <stdlib.h>

enum { W = 1280, H = 720, SPRITE = 64 };

static SDL_Surface *screen;

static int kind_is(const char *kind, const char *name) { return !strcmp(kind, name); }

// picture has a disc in each square of a sprite's size: opaque in the middle, then fading, with pixels of 0 around it.
static SDL_Surface *picture(Uint32 format, int w, int h) {
  SDL_Surface *s = SDL_CreateRGBSurfaceWithFormat(0, w, h, 0, format);
  for (int i = 0; s->format->palette && i < 256; i++) SDL_SetPaletteColors(s->format->palette, &(SDL_Color){i, 255 - i, i / 2, 255}, i, 1);
  for (int y = 0; y < h; y++) {
    Uint8 *row = (Uint8 *)s->pixels + y * s->pitch;
    for (int x = 0; x < w; x++) {
      int dx = x % SPRITE - SPRITE / 2, dy = y % SPRITE - SPRITE / 2, alpha = (1000 - dx * dx - dy * dy) / 3;
      if (alpha <= 0) continue;
      if (s->format->palette) row[x] = 1 + (x + y) % 255;
      else if (s->format->BytesPerPixel == 2) ((Uint16 *)row)[x] = SDL_MapRGB(s->format, x, y, 200);
      else ((Uint32 *)row)[x] = SDL_MapRGBA(s->format, x, y, 200, SDL_min(alpha, 255));
    }
  }
  return s;
}

static void tile(SDL_Surface *s) {
  for (int y = 0; y < H; y += s->h)
    for (int x = 0; x < W; x += s->w) SDL_BlitSurface(s, NULL, screen, &(SDL_Rect){x, y});
}

static SDL_Surface *source_for(const char *kind) {
  if (kind_is(kind, "opaque")) return picture(SDL_PIXELFORMAT_RGB888, W, H);
  if (kind_is(kind, "8-to-32")) return picture(SDL_PIXELFORMAT_INDEX8, W, H);
  if (kind_is(kind, "16-to-32")) return picture(SDL_PIXELFORMAT_RGB565, W, H);
  if (kind_is(kind, "nearest") || kind_is(kind, "linear")) return picture(SDL_PIXELFORMAT_RGB888, W * 2 / 3, H * 2 / 3);
  return picture(kind_is(kind, "alpha") || kind_is(kind, "tinted") ? SDL_PIXELFORMAT_ARGB8888 : SDL_PIXELFORMAT_RGB888, SPRITE, SPRITE);
}

int main(int argc, char **argv) {
  const char *kind = argv[1];
  screen = SDL_CreateRGBSurfaceWithFormat(0, W, H, 0, SDL_PIXELFORMAT_RGB888);
  SDL_Surface *source = source_for(kind);
  if (kind_is(kind, "keyed")) SDL_SetColorKey(source, SDL_TRUE, 0);
  if (kind_is(kind, "tinted")) SDL_SetSurfaceColorMod(source, 255, 128, 64);
  SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(screen);
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, kind);
  SDL_Texture *texture = kind_is(kind, "nearest") || kind_is(kind, "linear") ? SDL_CreateTextureFromSurface(renderer, source) : NULL;
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
  SDL_SetRenderDrawColor(renderer, 40, 80, 120, 100);

  for (int frame = atoi(argv[2]); frame > 0; frame--) {
    if (texture) SDL_RenderCopy(renderer, texture, NULL, NULL);
    else if (kind_is(kind, "fill")) SDL_FillRect(screen, NULL, frame);
    else if (kind_is(kind, "blended fill")) SDL_RenderFillRect(renderer, NULL);
    else tile(source);
    SDL_RenderFlush(renderer);
  }
  // Blending and filtering round differently, so only the top bits of one pixel are compared.
  printf("%x\n", ((Uint32 *)screen->pixels)[SPRITE / 2 * W + SPRITE / 2] & 0xe0e0e0);
}
