// Making a surface of what the host decodes.
#include "image.h"

void *image_error(const char *message) {
  SDL_SetError("%s", message);
  return NULL;
}

bool check_size(Uint32 w, Uint32 h, size_t file_size, int most_pixels_per_byte) {
  if (w == 0 || h == 0) {
    SDL_SetError("The image is empty");
  } else if (w > MAX_IMAGE_SIDE || h > MAX_IMAGE_SIDE || w * h > MAX_PIXELS) {
    SDL_SetError("An image of %u by %u pixels is too large", w, h);
  } else if (w * h > (Uint64)file_size * most_pixels_per_byte) {
    SDL_SetError("The file is too short for an image of %u by %u pixels", w, h);
  } else {
    return true;
  }
  return false;
}

void set_colors(SDL_Surface *surface, const SDL_Color *colors, int count) {
  SDL_SetPaletteColors(surface->format->palette, colors, 0, count);
  surface->format->palette->ncolors = count;
}

// narrow keeps the first one or three bytes of each pixel.
static SDL_Surface *narrow(const SDL_Surface *rgba, Uint32 format) {
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, rgba->w, rgba->h, 0, format);
  if (!surface) return NULL;
  for (int y = 0, w = rgba->w; y < rgba->h; y++) {
    const Uint32 *from = (const Uint32 *)pixel_at(rgba, 0, y);
    Uint8 *to = pixel_at(surface, 0, y);
    if (format == SDL_PIXELFORMAT_INDEX8) {
      for (int x = 0; x < w; x++) to[x] = from[x];
    } else {
      for (int x = 0; x < w; x++) store_pixel(to + 3 * x, 3, from[x]);
    }
  }
  return surface;
}

SDL_Surface *decode(enum picture_type type, const struct buffer *file, int w, int h, Uint32 format) {
  if (file->failed) return image_error("Out of memory");
  SDL_Surface *rgba = SDL_CreateRGBSurfaceWithFormat(0, w, h, 32, SDL_PIXELFORMAT_RGBA32);
  if (!rgba) return NULL;
  int decoded = __emterp_picture_decode(type, file->data, file->size, rgba->pixels, w, h);
  if (decoded <= 0) {
    SDL_FreeSurface(rgba);
    return image_error(decoded < 0 ? "JPEG files need a browser" : "The image's data is damaged");
  }
  if (format == SDL_PIXELFORMAT_RGBA32) return rgba;
  SDL_Surface *surface = narrow(rgba, format);
  SDL_FreeSurface(rgba);
  return surface;
}
