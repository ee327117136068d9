// The half of a stream that SDL 2's code calls.
#include <SDL2/SDL.h>

#include "bridge.h"

_Static_assert(sizeof(SDL_RWops) <= SDL2_STREAM_ROOM, "a stream of SDL 2 fits in one of SDL 1.2");

static Sint64 forward_seek(SDL_RWops *stream, Sint64 offset, int whence) {
  return offset == (int)offset ? call_seek(stream, offset, whence) : SDL_InvalidParamError("offset");
}

static Sint64 forward_size(SDL_RWops *stream) {
  int place = call_seek(stream, 0, RW_SEEK_CUR);
  if (place < 0) return -1;
  int size = call_seek(stream, 0, RW_SEEK_END);
  call_seek(stream, place, RW_SEEK_SET);
  return size;
}

static size_t forward_read(SDL_RWops *stream, void *data, size_t size, size_t count) {
  int done = call_read(stream, data, size, count);
  return SDL_max(done, 0);
}

static size_t forward_write(SDL_RWops *stream, const void *data, size_t size, size_t count) {
  int done = call_write(stream, data, size, count);
  return SDL_max(done, 0);
}

static int forward_close(SDL_RWops *stream) { return call_close(stream); }

void sdl2_forward_stream(void *stream) {
  *(SDL_RWops *)stream = (SDL_RWops){.size = forward_size, .seek = forward_seek, .read = forward_read, .write = forward_write, .close = forward_close};
}
