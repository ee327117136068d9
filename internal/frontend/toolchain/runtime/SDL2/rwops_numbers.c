// Numbers in streams, in either byte order. A number beyond the end reads as zero.
#include "internal.h"

static Uint64 get(SDL_RWops *stream, size_t size) {
  Uint64 value = 0;
  SDL_RWread(stream, &value, size, 1);
  return value;
}

static size_t put(SDL_RWops *stream, size_t size, Uint64 value) { return SDL_RWwrite(stream, &value, size, 1); }

Uint8 SDL_ReadU8(SDL_RWops *stream) { return get(stream, 1); }
Uint16 SDL_ReadLE16(SDL_RWops *stream) { return get(stream, 2); }
Uint16 SDL_ReadBE16(SDL_RWops *stream) { return SDL_Swap16(get(stream, 2)); }
Uint32 SDL_ReadLE32(SDL_RWops *stream) { return get(stream, 4); }
Uint32 SDL_ReadBE32(SDL_RWops *stream) { return SDL_Swap32(get(stream, 4)); }
Uint64 SDL_ReadLE64(SDL_RWops *stream) { return get(stream, 8); }
Uint64 SDL_ReadBE64(SDL_RWops *stream) { return SDL_Swap64(get(stream, 8)); }

size_t SDL_WriteU8(SDL_RWops *stream, Uint8 value) { return put(stream, 1, value); }
size_t SDL_WriteLE16(SDL_RWops *stream, Uint16 value) { return put(stream, 2, value); }
size_t SDL_WriteBE16(SDL_RWops *stream, Uint16 value) { return put(stream, 2, SDL_Swap16(value)); }
size_t SDL_WriteLE32(SDL_RWops *stream, Uint32 value) { return put(stream, 4, value); }
size_t SDL_WriteBE32(SDL_RWops *stream, Uint32 value) { return put(stream, 4, SDL_Swap32(value)); }
size_t SDL_WriteLE64(SDL_RWops *stream, Uint64 value) { return put(stream, 8, value); }
size_t SDL_WriteBE64(SDL_RWops *stream, Uint64 value) { return put(stream, 8, SDL_Swap64(value)); }
