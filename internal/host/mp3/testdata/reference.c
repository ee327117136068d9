// Writes a file's samples as the real SDL_mixer decodes them: reference FILE RATE.
#include <SDL.h>
#include <SDL_mixer.h>

int main(int argc, char **argv) {
  SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
  if (Mix_OpenAudioDevice(atoi(argv[2]), AUDIO_S16, 2, 1024, NULL, 0)) return 1;
  Mix_Chunk *chunk = Mix_LoadWAV(argv[1]);
  return !chunk || !fwrite(chunk->abuf, chunk->alen, 1, stdout);
}
