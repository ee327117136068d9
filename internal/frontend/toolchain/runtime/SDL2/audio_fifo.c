// A queue of bytes, for sound that waits to be converted or played.
#include "audio.h"

void *fifo_extend(struct fifo *fifo, size_t size) {
  if (size > MAX_SOUND_BYTES - fifo->size) {
    SDL_SetError("Sound that waits to be played or converted is limited to 1 GiB");
    return NULL;
  }
  size_t needed = fifo->size + size;
  if (fifo->start + needed > fifo->capacity || !fifo->data) {
    // With half as much to spare, each byte is moved only a few times.
    size_t capacity = SDL_max(fifo->capacity, needed + needed / 2 + 1);
    Uint8 *data = realloc(fifo->data, capacity);
    if (!data) {
      SDL_OutOfMemory();
      return NULL;
    }
    memmove(data, data + fifo->start, fifo->size);
    *fifo = (struct fifo){data, 0, fifo->size, capacity};
  }
  fifo->size = needed;
  return fifo->data + fifo->start + needed - size;
}

size_t fifo_take(struct fifo *fifo, void *to, size_t size) {
  size = SDL_min(size, fifo->size);
  if (to) memcpy(to, fifo->data + fifo->start, size);
  fifo->size -= size;
  fifo->start = fifo->size ? fifo->start + size : 0;
  return size;
}
