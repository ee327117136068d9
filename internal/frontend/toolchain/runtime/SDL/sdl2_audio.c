// The sound device. SDL 1.2 hands its callback a buffer of silence, and programs mix into that.
#include <SDL2/SDL.h>

static SDL_AudioSpec program;

static void fill_from_silence(void *userdata, Uint8 *buffer, int size) {
  memset(buffer, program.silence, size);
  program.callback(userdata, buffer, size);
}

int SDL1_OpenAudio(SDL_AudioSpec *wanted, SDL_AudioSpec *obtained) {
  if (!wanted || !wanted->callback) return SDL_InvalidParamError("callback");
  // The program always gets the format that it wants.
  SDL_AudioSpec spec = *wanted;
  spec.callback = fill_from_silence;
  if (SDL_OpenAudio(&spec, NULL)) return -1;
  spec.callback = wanted->callback;
  program = *wanted = spec;
  if (obtained) *obtained = spec;
  return 0;
}

char *SDL_AudioDriverName(char *name, int size) {
  const char *driver = SDL_GetCurrentAudioDriver();
  if (!driver) return NULL;
  strlcpy(name, driver, size);
  return name;
}
