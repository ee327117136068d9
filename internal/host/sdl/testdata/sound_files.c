// Loads each file that it is given, and prints its samples: as SDL reads a WAV file, and as a chunk at 44.1 kHz.
#include <SDL.h>
#include <SDL_mixer.h>

static void print(const char *name, const Uint8 *bytes, Uint32 size) {
  printf("%s\t", name);
  for (Uint32 i = 0; i < size; i++) printf("%02x", bytes[i]);
  printf("\n");
}

int main(int argc, char **argv) {
  if (Mix_OpenAudioDevice(44100, AUDIO_S16, 2, 1024, NULL, 0)) return 1;
  for (int i = 1; i < argc; i++) {
    SDL_AudioSpec spec;
    Uint8 *samples;
    Uint32 size;
    if (SDL_LoadWAV(argv[i], &spec, &samples, &size)) {
      printf("%s: %d Hz, %d channels, format %x\n", argv[i], spec.freq, spec.channels, spec.format);
      print("exact", samples, size);
      SDL_FreeWAV(samples);
    }
    Mix_Chunk *chunk = Mix_LoadWAV(argv[i]);
    if (chunk) print(argv[i], chunk->abuf, chunk->alen);
    else printf("%s is refused\n", argv[i]);
    Mix_FreeChunk(chunk);
  }
  return 0;
}
