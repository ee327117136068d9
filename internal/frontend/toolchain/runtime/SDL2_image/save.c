// Saving PNG and JPEG files.
#include "image.h"

static int write_file(enum picture_type type, const SDL_Surface *rgba, SDL_RWops *stream, int quality) {
  // Nearly every file is smaller than its pixels. If not, the first attempt gives the size for the second.
  size_t capacity = rgba->pitch * rgba->h + 1024;
  for (;;) {
    void *file = malloc(capacity);
    if (!file) return SDL_OutOfMemory();
    size_t size = __emterp_picture_encode(type, file, capacity, rgba->pixels, rgba->w, rgba->h, quality);
    bool written = size > 0 && size <= capacity && SDL_RWwrite(stream, file, 1, size) == size;
    free(file);
    if (size == SIZE_MAX) return SDL_SetError("JPEG files need a browser");
    if (size <= capacity) return written ? 0 : SDL_SetError("Couldn't save the image");
    capacity = size;
  }
}

static int save(enum picture_type type, SDL_Surface *surface, SDL_RWops *stream, int close, int quality) {
  if (!stream) return SDL_SetError("Passed NULL dst");
  SDL_Surface *rgba = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
  int result = rgba ? write_file(type, rgba, stream, quality) : -1;
  SDL_FreeSurface(rgba);
  if (close && SDL_RWclose(stream) < 0) result = -1;
  return result;
}

int IMG_SavePNG_RW(SDL_Surface *surface, SDL_RWops *stream, int close) { return save(PICTURE_PNG, surface, stream, close, 0); }

int IMG_SaveJPG_RW(SDL_Surface *surface, SDL_RWops *stream, int close, int quality) {
  return save(PICTURE_JPEG, surface, stream, close, SDL_max(1, SDL_min(quality, 100)));
}

int IMG_SavePNG(SDL_Surface *surface, const char *path) {
  SDL_RWops *stream = SDL_RWFromFile(path, "wb");
  return stream ? IMG_SavePNG_RW(surface, stream, 1) : -1;
}

int IMG_SaveJPG(SDL_Surface *surface, const char *path, int quality) {
  SDL_RWops *stream = SDL_RWFromFile(path, "wb");
  return stream ? IMG_SaveJPG_RW(surface, stream, 1, quality) : -1;
}
