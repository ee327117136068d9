// SDL_image's loaders, for programs of SDL 1.2.
#include <SDL2/SDL_image.h>

#include "bridge.h"

void *IMG_SDL1_Load(const char *path) { return adopt_surface(IMG_Load(path)); }
void *IMG_SDL1_Load_RW(SDL_RWops *stream, int close) { return adopt_surface(IMG_Load_RW(stream, close)); }
void *IMG_SDL1_LoadTyped_RW(SDL_RWops *stream, int close, const char *type) { return adopt_surface(IMG_LoadTyped_RW(stream, close, type)); }
void *IMG_SDL1_ReadXPMFromArray(char **lines) { return adopt_surface(IMG_ReadXPMFromArray(lines)); }

#define LOADER(format) \
  void *IMG_SDL1_Load##format##_RW(SDL_RWops *stream) { return adopt_surface(IMG_Load##format##_RW(stream)); }

LOADER(BMP)
LOADER(CUR)
LOADER(GIF)
LOADER(ICO)
LOADER(JPG)
LOADER(LBM)
LOADER(PCX)
LOADER(PNG)
LOADER(PNM)
LOADER(TGA)
LOADER(TIF)
LOADER(WEBP)
LOADER(XCF)
LOADER(XPM)
LOADER(XV)
