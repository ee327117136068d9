// Starting the library, and choosing the decoder for a file.
#include "image.h"
#include <strings.h>

static int initialized;

const SDL_version *IMG_Linked_Version(void) {
  static const SDL_version version = {SDL_IMAGE_MAJOR_VERSION, SDL_IMAGE_MINOR_VERSION, SDL_IMAGE_PATCHLEVEL};
  return &version;
}

int IMG_Init(int flags) {
  if (flags & IMG_INIT_AVIF) SDL_SetError("AVIF images are not supported");
  if (flags & IMG_INIT_JXL) SDL_SetError("JXL images are not supported");
  if (flags & IMG_INIT_TIF) SDL_SetError("TIFF images are not supported");
  if (flags & IMG_INIT_WEBP) SDL_SetError("WEBP images are not supported");
  initialized |= flags & (IMG_INIT_JPG | IMG_INIT_PNG);
  return initialized;
}

void IMG_Quit(void) { initialized = 0; }

int IMG_isBMP(SDL_RWops *stream) { return starts_with(stream, "BM"); }
SDL_Surface *IMG_LoadBMP_RW(SDL_RWops *stream) { return SDL_LoadBMP_RW(stream, 0); }

// The type matters only for TGA, whose files have no signature.
static SDL_Surface *load(SDL_RWops *stream, const char *type) {
  if (SDL_RWseek(stream, 0, RW_SEEK_CUR) < 0) return image_error("Can't seek in this data source");
  if (type && strcasecmp(type, "TGA") == 0) return IMG_LoadTGA_RW(stream);
  if (IMG_isPNG(stream)) return IMG_LoadPNG_RW(stream);
  if (IMG_isJPG(stream)) return IMG_LoadJPG_RW(stream);
  if (IMG_isBMP(stream)) return IMG_LoadBMP_RW(stream);
  if (IMG_isGIF(stream)) return IMG_LoadGIF_RW(stream);
  if (IMG_isPCX(stream)) return IMG_LoadPCX_RW(stream);
  if (IMG_isXPM(stream)) return IMG_LoadXPM_RW(stream);
  return image_error("Unsupported image format");
}

SDL_Surface *IMG_LoadTyped_RW(SDL_RWops *stream, int close, const char *type) {
  if (!stream) return image_error("Passed a NULL data source");
  SDL_Surface *surface = load(stream, type);
  if (close) SDL_RWclose(stream);
  return surface;
}

SDL_Surface *IMG_Load_RW(SDL_RWops *stream, int close) { return IMG_LoadTyped_RW(stream, close, NULL); }

SDL_Surface *IMG_Load(const char *path) {
  SDL_RWops *stream = SDL_RWFromFile(path, "rb");
  return stream ? IMG_LoadTyped_RW(stream, 1, extension_of(path)) : NULL;
}
