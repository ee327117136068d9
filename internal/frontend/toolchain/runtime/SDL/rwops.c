// Streams. Each is also a stream of SDL 2, so it can be given to the loaders of images, sounds and fonts.
#include "internal.h"

_Static_assert(offsetof(SDL_RWops, seek) == SDL2_STREAM_ROOM, "the room is that of the header");

int call_seek(void *stream, int offset, int whence) { return SDL_RWseek((SDL_RWops *)stream, offset, whence); }
int call_read(void *stream, void *data, int size, int count) { return SDL_RWread((SDL_RWops *)stream, data, size, count); }
int call_write(void *stream, const void *data, int size, int count) { return SDL_RWwrite((SDL_RWops *)stream, data, size, count); }
int call_close(void *stream) { return SDL_RWclose((SDL_RWops *)stream); }

SDL_RWops *SDL_AllocRW(void) {
  SDL_RWops *stream = calloc(1, sizeof *stream);
  if (stream) sdl2_forward_stream(stream);
  else SDL_OutOfMemory();
  return stream;
}

void SDL_FreeRW(SDL_RWops *stream) { free(stream); }

static int seek_file(SDL_RWops *stream, int offset, int whence) {
  return fseek(stream->hidden.stdio.fp, offset, whence) ? SDL_SetError("Error seeking in datastream") : ftell(stream->hidden.stdio.fp);
}

static int read_file(SDL_RWops *stream, void *data, int size, int count) { return fread(data, size, count, stream->hidden.stdio.fp); }
static int write_file(SDL_RWops *stream, const void *data, int size, int count) { return fwrite(data, size, count, stream->hidden.stdio.fp); }

static int close_file(SDL_RWops *stream) {
  if (stream->hidden.stdio.autoclose) fclose(stream->hidden.stdio.fp);
  SDL_FreeRW(stream);
  return 0;
}

SDL_RWops *SDL_RWFromFP(FILE *file, int autoclose) {
  SDL_RWops *stream = SDL_AllocRW();
  if (!stream) return NULL;
  stream->seek = seek_file;
  stream->read = read_file;
  stream->write = write_file;
  stream->close = close_file;
  stream->hidden.stdio.fp = file;
  stream->hidden.stdio.autoclose = autoclose;
  return stream;
}

SDL_RWops *SDL_RWFromFile(const char *path, const char *mode) {
  FILE *file = path && mode ? fopen(path, mode) : NULL;
  if (!file) {
    SDL_SetError("Couldn't open %s", path ? path : "a file without a name");
    return NULL;
  }
  SDL_RWops *stream = SDL_RWFromFP(file, true);
  if (!stream) fclose(file);
  return stream;
}

static int seek_memory(SDL_RWops *stream, int offset, int whence) {
  Uint8 *base = stream->hidden.mem.base;
  Sint64 size = stream->hidden.mem.stop - base, origins[] = {0, stream->hidden.mem.here - base, size};
  if (whence < RW_SEEK_SET || whence > RW_SEEK_END) return SDL_SetError("Unknown value for 'whence'");
  int place = SDL_max(0, SDL_min(origins[whence] + offset, size));
  stream->hidden.mem.here = base + place;
  return place;
}

static int read_memory(SDL_RWops *stream, void *data, int size, int count) {
  if (size <= 0 || count <= 0) return 0;
  int bytes = SDL_min((Sint64)size * count, stream->hidden.mem.stop - stream->hidden.mem.here);
  memcpy(data, stream->hidden.mem.here, bytes);
  stream->hidden.mem.here += bytes;
  return bytes / size;
}

static int write_memory(SDL_RWops *stream, const void *data, int size, int count) {
  if (size <= 0 || count <= 0) return 0;
  count = SDL_min(count, (stream->hidden.mem.stop - stream->hidden.mem.here) / size);
  memcpy(stream->hidden.mem.here, data, count * size);
  stream->hidden.mem.here += count * size;
  return count;
}

static int refuse_write(SDL_RWops *stream, const void *data, int size, int count) { return SDL_SetError("Can't write to read-only memory"); }

static int close_memory(SDL_RWops *stream) {
  SDL_FreeRW(stream);
  return 0;
}

SDL_RWops *SDL_RWFromMem(void *data, int size) {
  SDL_RWops *stream = SDL_AllocRW();
  if (!stream) return NULL;
  stream->seek = seek_memory;
  stream->read = read_memory;
  stream->write = write_memory;
  stream->close = close_memory;
  stream->hidden.mem.base = stream->hidden.mem.here = data;
  stream->hidden.mem.stop = (Uint8 *)data + SDL_max(size, 0);
  return stream;
}

SDL_RWops *SDL_RWFromConstMem(const void *data, int size) {
  SDL_RWops *stream = SDL_RWFromMem((void *)data, size);
  if (stream) stream->write = refuse_write;
  return stream;
}
