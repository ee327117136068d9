// An SDL_RWops is a FILE.
#include <errno.h>

#include "internal.h"

SDL_RWops *SDL_RWFromFile(const char *path, const char *mode) {
  REQUIRE(path && mode, NULL);
  FILE *file = fopen(path, mode);
  if (!file) SDL_SetError("Couldn't open %s: %s", path, strerror(errno));
  return (SDL_RWops *)file;
}

static SDL_RWops *from_memory(void *data, int size, const char *mode) {
  REQUIRE(data && size > 0, NULL);
  FILE *file = fmemopen(data, size, mode);
  if (!file) return SDL_OutOfMemory(), NULL;
  if (mode[1]) setvbuf(file, NULL, _IONBF, 0); // the program may look at the memory at any time
  return (SDL_RWops *)file;
}

SDL_RWops *SDL_RWFromMem(void *data, int size) { return from_memory(data, size, "r+"); }
SDL_RWops *SDL_RWFromConstMem(const void *data, int size) { return from_memory((void *)data, size, "r"); }
Sint64 SDL_RWtell(SDL_RWops *stream) { return ftello((FILE *)stream); }
size_t SDL_RWread(SDL_RWops *stream, void *data, size_t size, size_t count) { return fread(data, size, count, (FILE *)stream); }
size_t SDL_RWwrite(SDL_RWops *stream, const void *data, size_t size, size_t count) { return fwrite(data, size, count, (FILE *)stream); }
int SDL_RWclose(SDL_RWops *stream) { return fclose((FILE *)stream) ? SDL_SetError("Error writing to datastream") : 0; }

Sint64 SDL_RWseek(SDL_RWops *stream, Sint64 offset, int whence) {
  return fseeko((FILE *)stream, offset, whence) ? SDL_SetError("Error seeking in datastream") : SDL_RWtell(stream);
}

Sint64 SDL_RWsize(SDL_RWops *stream) {
  Sint64 here = SDL_RWtell(stream), size = SDL_RWseek(stream, 0, RW_SEEK_END);
  SDL_RWseek(stream, here, RW_SEEK_SET);
  return size;
}

void *SDL_LoadFile_RW(SDL_RWops *stream, size_t *size, int close) {
  if (!stream) return NULL; // the error is that of opening it
  Sint64 left = SDL_RWsize(stream) - SDL_RWtell(stream);
  char *data = left >= 0 && left < INT32_MAX ? malloc(left + 1) : NULL;
  if (data) {
    size_t length = SDL_RWread(stream, data, 1, left);
    data[length] = 0;
    PUT(size, length);
  } else {
    SDL_OutOfMemory();
  }
  if (close) SDL_RWclose(stream);
  return data;
}

void *SDL_LoadFile(const char *path, size_t *size) { return SDL_LoadFile_RW(SDL_RWFromFile(path, "rb"), size, 1); }
