// Opening and closing the mixer, and its callback.
#include "mixer.h"

// A longer period would only delay each new sound: the host has a buffer of its own.
enum { MAX_PERIOD_MS = 25 };

struct mixer mixer;

static SDL_AudioCallback post_mix;
static void *post_mix_data;

// A program that never loads music does not link these.
__EMTERP_DEFAULT void mix_music(Uint8 *out, int size) {}
__EMTERP_DEFAULT void close_music(void) {}

static void mix(void *unused, Uint8 *out, int size) {
  mix_music(out, size);
  mix_channels(out, size);
  apply_effects(MIX_CHANNEL_POST, out, size);
  if (post_mix) post_mix(post_mix_data, out, size);
}

void Mix_SetPostMix(SDL_AudioCallback hook, void *userdata) {
  LOCK();
  post_mix = hook;
  post_mix_data = userdata;
}

bool require_mixer(void) {
  if (!mixer.opened) SDL_SetError("Audio device hasn't been opened");
  return mixer.opened;
}

int Mix_OpenAudioDevice(int rate, Uint16 format, int channels, int frames, const char *name, int changes) {
  if (mixer.opened && format == mixer.layout.format && channels == mixer.layout.channels) {
    mixer.opened++;
    return 0;
  }
  while (mixer.opened) Mix_CloseAudio();
  SDL_AudioInit(NULL);
  if (frames <= 0) frames = 512;
  while (frames > 256 && frames > (Sint64)rate * MAX_PERIOD_MS / 1000) frames /= 2;
  SDL_AudioSpec spec = {rate, format, channels, .samples = frames, .callback = mix};
  SDL_AudioDeviceID device = SDL_OpenAudioDevice(name, false, &spec, &spec, changes);
  if (!device) return -1;
  mixer = (struct mixer){.opened = 1, .device = device, .layout = layout_of(&spec), .scratch = malloc(spec.size)};
  if (!mixer.scratch || !Mix_AllocateChannels(MIX_CHANNELS)) {
    Mix_CloseAudio();
    return SDL_OutOfMemory();
  }
  SDL_PauseAudioDevice(device, false);
  return 0;
}

int Mix_OpenAudio(int rate, Uint16 format, int channels, int frames) {
  return Mix_OpenAudioDevice(rate, format, channels, frames, NULL, SDL_AUDIO_ALLOW_FREQUENCY_CHANGE | SDL_AUDIO_ALLOW_CHANNELS_CHANGE);
}

void Mix_CloseAudio(void) {
  if (mixer.opened != 1) {
    mixer.opened = SDL_max(mixer.opened - 1, 0);
    return;
  }
  LOCK();
  drop_effects(MIX_CHANNEL_POST);
  close_music();
  Mix_AllocateChannels(0);
  SDL_CloseAudioDevice(mixer.device);
  free(mixer.channels);
  free(mixer.scratch);
  mixer = (struct mixer){0};
}

void Mix_PauseAudio(int pause) { SDL_PauseAudioDevice(mixer.device, pause); }

int Mix_QuerySpec(int *rate, Uint16 *format, int *channels) {
  if (!mixer.opened) return 0;
  PUT(rate, mixer.layout.rate);
  PUT(format, mixer.layout.format);
  PUT(channels, mixer.layout.channels);
  return mixer.opened;
}
