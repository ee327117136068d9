// Reading a stream byte by byte, and collecting bytes.
#include "image.h"

bool starts_with(SDL_RWops *stream, const char *magic) {
  if (!stream) return false;
  char found[16];
  size_t length = strlen(magic);
  Sint64 start = SDL_RWtell(stream);
  bool matches = SDL_RWread(stream, found, 1, length) == length && memcmp(found, magic, length) == 0;
  SDL_RWseek(stream, start, RW_SEEK_SET);
  return matches;
}

void start_reading(struct reader *in, SDL_RWops *stream) {
  *in = (struct reader){.stream = stream, .start = SDL_RWtell(stream), .size = MAX_FILE_SIZE};
  Sint64 end = SDL_RWsize(stream);
  if (end > in->start && end - in->start < MAX_FILE_SIZE) in->size = end - in->start;
}

void stop_reading(struct reader *in, bool succeeded) {
  size_t used = succeeded ? in->taken - (in->filled - in->next) : 0;
  SDL_RWseek(in->stream, in->start + used, RW_SEEK_SET);
}

SDL_Surface *read_image(SDL_RWops *stream, SDL_Surface *(*read)(struct reader *)) {
  if (!stream) return NULL; // the error is that of opening it
  struct reader in;
  start_reading(&in, stream);
  SDL_Surface *surface = read(&in);
  stop_reading(&in, surface != NULL);
  return surface;
}

bool refill(struct reader *in) {
  size_t wanted = SDL_min(sizeof in->buffer, in->size - in->taken);
  size_t got = in->ended || wanted == 0 ? 0 : SDL_RWread(in->stream, in->buffer, 1, wanted);
  in->next = 0;
  in->filled = got <= wanted ? got : 0; // some programs' own streams return -1 for an error
  in->taken += in->filled;
  in->ended = in->filled == 0;
  return !in->ended;
}

// take consumes up to size bytes that lie together, and returns how many they are.
static size_t take(struct reader *in, size_t size, const Uint8 **bytes) {
  if (size == 0 || (in->next == in->filled && !refill(in))) return 0;
  size = SDL_min(size, in->filled - in->next);
  *bytes = in->buffer + in->next;
  in->next += size;
  return size;
}

void read_bytes(struct reader *in, void *to, size_t size) {
  Uint8 *out = to;
  const Uint8 *bytes;
  for (size_t n; (n = take(in, size, &bytes)) > 0; size -= n) {
    memcpy(out, bytes, n);
    out += n;
  }
  memset(out, 0, size);
}

void skip_bytes(struct reader *in, size_t size) {
  const Uint8 *bytes;
  while (size > 0 && !in->ended) size -= take(in, size, &bytes);
}

void read_colors(struct reader *in, SDL_Color *colors, int count) {
  for (int i = 0; i < count; i++) {
    Uint8 rgb[3];
    read_bytes(in, rgb, sizeof rgb);
    colors[i] = (SDL_Color){rgb[0], rgb[1], rgb[2], SDL_ALPHA_OPAQUE};
  }
}

void append(struct buffer *out, const void *data, size_t size) {
  if (out->failed) return;
  if (size > out->capacity - out->size) {
    size_t capacity = 2 * (out->size + size);
    Uint8 *grown = realloc(out->data, capacity);
    if (!grown) {
      out->failed = true;
      return;
    }
    out->data = grown;
    out->capacity = capacity;
  }
  memcpy(out->data + out->size, data, size);
  out->size += size;
}

void append_from(struct buffer *out, struct reader *in, size_t size) {
  const Uint8 *bytes;
  for (size_t n; (n = take(in, size, &bytes)) > 0; size -= n) append(out, bytes, n);
}

void append_index_palette(struct buffer *out, int count) {
  for (int i = 0; i < count; i++) append(out, (Uint8[]){i, i, i}, 3);
}
