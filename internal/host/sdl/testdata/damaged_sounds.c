// Loads and plays copies of sound files with seeded damage. None may trap, or write outside what it has allocated.
#include <SDL.h>
#include <SDL_mixer.h>

static Uint32 seed = 1;

static Uint32 below(Uint32 limit) {
  seed = seed * 1664525 + 1013904223;
  return (seed >> 8) % limit;
}

// mend_checksums lets the damage get past Ogg's pages to the decoder.
static void mend_checksums(Uint8 *file, const Uint8 *original, size_t size) {
  for (size_t at = 0, length; at + 27 < size && !memcmp(original + at, "OggS", 4); at += length) {
    length = 27 + original[at + 26];
    for (int i = 0; i < original[at + 26]; i++) length += original[at + 27 + i];
    Uint32 sum = 0;
    memset(file + at + 22, 0, 4);
    for (size_t i = 0; i < length; i++) {
      sum ^= (Uint32)file[at + i] << 24;
      for (int bit = 0; bit < 8; bit++) sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7 : 0);
    }
    memcpy(file + at + 22, &sum, 4);
  }
}

int main(int argc, char **argv) {
  int loaded = 0, refused = 0;
  Mix_OpenAudio(22050, AUDIO_S16, 2, 512);
  for (int i = 2; i < argc; i++) {
    size_t size;
    Uint8 *original = SDL_LoadFile(argv[i], &size), *file = malloc(size);
    for (int round = 0; round < atoi(argv[1]); round++) {
      memcpy(file, original, size);
      for (int n = below(4); n >= 0; n--) file[below(round % 2 ? size : 64)] = below(256);
      mend_checksums(file, original, size);
      Mix_Chunk *chunk = Mix_LoadWAV_RW(SDL_RWFromMem(file, round % 5 ? size : below(size) + 1), 1);
      loaded += chunk != NULL;
      refused += !chunk && *Mix_GetError();
      Mix_FreeChunk(chunk);
    }
    free(file);
    SDL_free(original);
  }
  printf("%d %d\n", loaded, refused);
  return 0;
}
