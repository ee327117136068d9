// Streams over files and memory.
#include <errno.h>

#include "internal.h"

SDL_RWops *SDL_AllocRW(void) {
  SDL_RWops *stream = calloc(1, sizeof *stream);
  if (!stream) SDL_OutOfMemory();
  return stream;
}

void SDL_FreeRW(SDL_RWops *stream) { free(stream); }

static SDL_RWops *new_stream(SDL_RWops value) {
  SDL_RWops *stream = SDL_AllocRW();
  PUT(stream, value);
  return stream;
}

static bool check_whence(int whence) {
  if (whence == RW_SEEK_SET || whence == RW_SEEK_CUR || whence == RW_SEEK_END) return true;
  SDL_SetError("Unknown value for 'whence'");
  return false;
}

static Sint64 file_seek(SDL_RWops *stream, Sint64 offset, int whence) {
  if (!check_whence(whence)) return -1;
  FILE *file = stream->hidden.stdio.fp;
  bool only_tells = offset == 0 && whence == RW_SEEK_CUR; // which must not drop the buffer
  Sint64 position = only_tells || fseeko(file, offset, whence) == 0 ? ftello(file) : -1;
  return position < 0 ? SDL_Error(SDL_EFSEEK) : position;
}

static Sint64 file_size(SDL_RWops *stream) {
  Sint64 here = file_seek(stream, 0, RW_SEEK_CUR);
  if (here < 0) return -1;
  Sint64 size = file_seek(stream, 0, RW_SEEK_END);
  file_seek(stream, here, RW_SEEK_SET);
  return size;
}

static size_t file_read(SDL_RWops *stream, void *data, size_t size, size_t count) {
  size_t done = fread(data, size, count, stream->hidden.stdio.fp);
  if (!done && ferror(stream->hidden.stdio.fp)) SDL_Error(SDL_EFREAD);
  return done;
}

static size_t file_write(SDL_RWops *stream, const void *data, size_t size, size_t count) {
  size_t done = fwrite(data, size, count, stream->hidden.stdio.fp);
  if (!done && ferror(stream->hidden.stdio.fp)) SDL_Error(SDL_EFWRITE);
  return done;
}

static int file_close(SDL_RWops *stream) {
  bool failed = stream->hidden.stdio.autoclose && fclose(stream->hidden.stdio.fp) != 0;
  SDL_FreeRW(stream);
  return failed ? SDL_Error(SDL_EFWRITE) : 0;
}

SDL_RWops *SDL_RWFromFP(FILE *file, SDL_bool close) {
  REQUIRE(file, NULL);
  return new_stream((SDL_RWops){file_size, file_seek, file_read, file_write, file_close, SDL_RWOPS_STDFILE, {.stdio = {close, file}}});
}

SDL_RWops *SDL_RWFromFile(const char *path, const char *mode) {
  REQUIRE(path && mode, NULL);
  FILE *file = fopen(path, mode);
  if (!file) return null_after(SDL_SetError("Couldn't open %s: %s", path, strerror(errno)));
  SDL_RWops *stream = SDL_RWFromFP(file, SDL_TRUE);
  if (!stream) fclose(file);
  return stream;
}

static Sint64 memory_size(SDL_RWops *stream) { return stream->hidden.mem.stop - stream->hidden.mem.base; }
static size_t memory_left(SDL_RWops *stream) { return stream->hidden.mem.stop - stream->hidden.mem.here; }

// A seek beyond either end stops there.
static Sint64 memory_seek(SDL_RWops *stream, Sint64 offset, int whence) {
  if (!check_whence(whence)) return -1;
  Sint64 size = memory_size(stream);
  Sint64 from = whence == RW_SEEK_SET ? 0 : whence == RW_SEEK_END ? size : size - memory_left(stream);
  Sint64 position = from + SDL_clamp(offset, -from, size - from);
  stream->hidden.mem.here = stream->hidden.mem.base + position;
  return position;
}

// A read takes a last object that is not whole too, though it does not count it.
static size_t memory_read(SDL_RWops *stream, void *data, size_t size, size_t count) {
  if (!size) return 0;
  size_t bytes = SDL_min((Uint64)size * count, memory_left(stream));
  memcpy(data, stream->hidden.mem.here, bytes);
  stream->hidden.mem.here += bytes;
  return bytes / size;
}

static size_t memory_write(SDL_RWops *stream, const void *data, size_t size, size_t count) {
  if (stream->type == SDL_RWOPS_MEMORY_RO) return zero_after(SDL_SetError("Can't write to read-only memory"));
  if (size) count = SDL_min(count, memory_left(stream) / size);
  memcpy(stream->hidden.mem.here, data, size * count);
  stream->hidden.mem.here += size * count;
  return count;
}

static int memory_close(SDL_RWops *stream) {
  SDL_FreeRW(stream);
  return 0;
}

static SDL_RWops *from_memory(Uint8 *data, int size, Uint32 type) {
  REQUIRE(data && size > 0, NULL);
  return new_stream((SDL_RWops){memory_size, memory_seek, memory_read, memory_write, memory_close, type, {.mem = {data, data, data + size}}});
}

SDL_RWops *SDL_RWFromMem(void *data, int size) { return from_memory(data, size, SDL_RWOPS_MEMORY); }
SDL_RWops *SDL_RWFromConstMem(const void *data, int size) { return from_memory((void *)data, size, SDL_RWOPS_MEMORY_RO); }

Sint64 SDL_RWsize(SDL_RWops *stream) {
  REQUIRE(stream && stream->size, -1);
  return stream->size(stream);
}

Sint64 SDL_RWseek(SDL_RWops *stream, Sint64 offset, int whence) {
  REQUIRE(stream && stream->seek, -1);
  return stream->seek(stream, offset, whence);
}

Sint64 SDL_RWtell(SDL_RWops *stream) { return SDL_RWseek(stream, 0, RW_SEEK_CUR); }

size_t SDL_RWread(SDL_RWops *stream, void *data, size_t size, size_t count) {
  REQUIRE(stream && stream->read, 0);
  return stream->read(stream, data, size, count);
}

size_t SDL_RWwrite(SDL_RWops *stream, const void *data, size_t size, size_t count) {
  REQUIRE(stream && stream->write, 0);
  return stream->write(stream, data, size, count);
}

int SDL_RWclose(SDL_RWops *stream) {
  REQUIRE(stream && stream->close, -1);
  return stream->close(stream);
}

// A program's own stream may not know its size, so that is only a first guess.
static char *read_to_end(SDL_RWops *stream, size_t *size) {
  Sint64 guess = stream->size ? stream->size(stream) : -1;
  Uint64 capacity = guess > 0 ? (Uint64)guess + 1 : 1024;
  size_t length = 0;
  for (char *data = NULL;; capacity *= 2) {
    char *larger = capacity < INT32_MAX ? realloc(data, capacity) : NULL;
    if (!larger) {
      free(data);
      return null_after(SDL_OutOfMemory());
    }
    data = larger;
    while (length < capacity) {
      size_t room = capacity - length, more = SDL_RWread(stream, data + length, 1, room);
      if (more == 0 || more > room) { // some streams report a failure as -1
        data[length] = 0;
        PUT(size, length);
        return data;
      }
      length += more;
    }
  }
}

void *SDL_LoadFile_RW(SDL_RWops *stream, size_t *size, int close) {
  if (!stream) return NULL; // the error is that of opening it
  char *data = read_to_end(stream, size);
  if (close) SDL_RWclose(stream);
  return data;
}

void *SDL_LoadFile(const char *path, size_t *size) { return SDL_LoadFile_RW(SDL_RWFromFile(path, "rb"), size, 1); }
