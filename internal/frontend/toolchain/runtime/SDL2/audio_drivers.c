// What a program may ask about sound: there is one driver, one speaker and no microphone.
#include "audio.h"

static const char driver[] = "emterp", speaker[] = "Speaker";

int SDL_GetNumAudioDrivers(void) { return 1; }
const char *SDL_GetAudioDriver(int index) { return index ? NULL : driver; }
const char *SDL_GetCurrentAudioDriver(void) { return SDL_WasInit(SDL_INIT_AUDIO) ? driver : NULL; }
int SDL_AudioInit(const char *name) { return SDL_WasInit(SDL_INIT_AUDIO) ? 0 : SDL_InitSubSystem(SDL_INIT_AUDIO); }
void SDL_AudioQuit(void) { close_audio(); }
int SDL_GetNumAudioDevices(int capture) { return !capture; }

const char *SDL_GetAudioDeviceName(int index, int capture) {
  REQUIRE(index == 0 && !capture, NULL);
  return speaker;
}

int SDL_GetAudioDeviceSpec(int index, int capture, SDL_AudioSpec *spec) {
  REQUIRE(index == 0 && !capture && spec, -1);
  *spec = (SDL_AudioSpec){.freq = 48000, .format = AUDIO_S16, .channels = 2};
  return 0;
}

int SDL_GetDefaultAudioInfo(char **name, SDL_AudioSpec *spec, int capture) {
  if (SDL_GetAudioDeviceSpec(0, capture, spec)) return -1;
  PUT(name, strdup(speaker));
  return 0;
}

Uint32 SDL_DequeueAudio(SDL_AudioDeviceID device, void *data, Uint32 size) { return 0; }
