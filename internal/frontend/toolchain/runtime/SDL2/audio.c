#include "internal.h"

static int no_audio(void) { return SDL_SetError("No audio device is available"); }
int SDL_GetNumAudioDevices(int capture) { return 0; }
int SDL_OpenAudio(SDL_AudioSpec *wanted, SDL_AudioSpec *obtained) { return no_audio(); }
SDL_AudioDeviceID SDL_OpenAudioDevice(const char *name, int capture, const SDL_AudioSpec *wanted, SDL_AudioSpec *obtained, int changes) {
  return no_audio(), 0;
}
SDL_AudioStatus SDL_GetAudioDeviceStatus(SDL_AudioDeviceID device) { return SDL_AUDIO_STOPPED; }
void SDL_PauseAudioDevice(SDL_AudioDeviceID device, int pause) {}
void SDL_LockAudioDevice(SDL_AudioDeviceID device) {}
void SDL_UnlockAudioDevice(SDL_AudioDeviceID device) {}
void SDL_CloseAudioDevice(SDL_AudioDeviceID device) {}
int SDL_QueueAudio(SDL_AudioDeviceID device, const void *data, Uint32 size) { return no_audio(); }
Uint32 SDL_GetQueuedAudioSize(SDL_AudioDeviceID device) { return 0; }
void SDL_ClearQueuedAudio(SDL_AudioDeviceID device) {}
