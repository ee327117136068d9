// The devices that a program opens. Each gets the layout that it asks for, and audio_speaker.c plays them all.
#include <pthread.h>

#include "audio.h"

struct audio_device audio_devices[MAX_DEVICES];

// These outlive their devices, since a thread may be waiting for one when its device closes.
static pthread_mutex_t mutexes[MAX_DEVICES];

static struct audio_device *find_device(SDL_AudioDeviceID id) {
  if (id - 1 < MAX_DEVICES && audio_devices[id - 1].open) return &audio_devices[id - 1];
  SDL_SetError("Invalid audio device ID");
  return NULL;
}

static void make_mutexes(void) {
  static bool made;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  for (int i = 0; i < MAX_DEVICES && !made; i++) pthread_mutex_init(&mutexes[i], &attributes);
  made = true;
}

// complete fills in what a program has left to SDL.
static bool complete(SDL_AudioSpec *spec) {
  if (!spec->freq) spec->freq = 22050;
  if (!spec->format) spec->format = AUDIO_S16;
  if (!spec->channels) spec->channels = 2;
  if (!check_layout(layout_of(spec))) return false;
  if (!spec->samples) {
    int about_46_ms = spec->freq / 1000 * 46;
    for (spec->samples = 1; spec->samples < about_46_ms;) spec->samples *= 2;
  }
  spec->silence = SDL_AUDIO_ISSIGNED(spec->format) ? 0 : 0x80;
  spec->size = spec->samples * frame_size(layout_of(spec));
  return true;
}

static void free_buffers(struct audio_device *device) {
  free(device->period);
  free(device->queue.data);
  SDL_FreeAudioStream(device->output);
}

static bool open_device(SDL_AudioDeviceID id, SDL_AudioSpec *spec) {
  if (!complete(spec)) return false;
  make_mutexes();
  struct layout speaker = tune_speaker(spec->freq);
  struct audio_device device = {
      .open = true,
      .holds = audio_devices[id - 1].holds,
      .spec = *spec,
      .period = malloc(spec->size),
      .output = SDL_NewAudioStream(spec->format, spec->channels, spec->freq, speaker.format, speaker.channels, speaker.rate),
  };
  if (!device.period || !device.output) {
    free_buffers(&device);
    SDL_OutOfMemory();
    return false;
  }
  audio_devices[id - 1] = device;
  return true;
}

static SDL_AudioDeviceID refuse(const char *why) {
  SDL_SetError("%s", why);
  return 0;
}

SDL_AudioDeviceID SDL_OpenAudioDevice(const char *name, int capture, const SDL_AudioSpec *wanted, SDL_AudioSpec *obtained, int changes) {
  REQUIRE(wanted, 0);
  if (!SDL_WasInit(SDL_INIT_AUDIO)) return refuse("Audio subsystem is not initialized");
  if (capture) return refuse("No capture support");
  SDL_AudioDeviceID id = 2; // the first is SDL_OpenAudio's
  while (id <= MAX_DEVICES && audio_devices[id - 1].open) id++;
  if (id > MAX_DEVICES) return refuse("Too many open audio devices");
  SDL_AudioSpec spec = *wanted;
  if (changes & SDL_AUDIO_ALLOW_CHANNELS_CHANGE) spec.channels = SDL_min(spec.channels, 2);
  if (!open_device(id, &spec)) return 0;
  PUT(obtained, spec);
  return id;
}

int SDL_OpenAudio(SDL_AudioSpec *wanted, SDL_AudioSpec *obtained) {
  REQUIRE(wanted, -1);
  SDL_AudioInit(NULL);
  if (audio_devices[0].open) return SDL_SetError("Audio device is already opened");
  SDL_AudioSpec spec = *wanted;
  if (!open_device(1, &spec)) return -1;
  *(obtained ? obtained : wanted) = spec;
  return 0;
}

void hold_device(SDL_AudioDeviceID id) {
  if (id - 1 >= MAX_DEVICES || !audio_devices[id - 1].open) return;
  pthread_mutex_lock(&mutexes[id - 1]);
  audio_devices[id - 1].holds++;
}

void release_device(SDL_AudioDeviceID id) {
  if (id - 1 >= MAX_DEVICES || !audio_devices[id - 1].holds || pthread_mutex_unlock(&mutexes[id - 1])) return;
  if (!--audio_devices[id - 1].holds) wake_speaker(true);
}

bool holds_device(SDL_AudioDeviceID id) {
  hold_device(id);
  bool held = audio_devices[id - 1].holds > 1;
  release_device(id);
  return held;
}

void SDL_LockAudioDevice(SDL_AudioDeviceID id) { hold_device(id); }

// A program may wait for its callback by asking again and again. So this and the other questions feed the speaker.
void SDL_UnlockAudioDevice(SDL_AudioDeviceID id) {
  release_device(id);
  feed_speaker();
}

SDL_AudioStatus SDL_GetAudioDeviceStatus(SDL_AudioDeviceID id) {
  feed_speaker();
  struct audio_device *device = find_device(id);
  return !device ? SDL_AUDIO_STOPPED : device->playing ? SDL_AUDIO_PLAYING : SDL_AUDIO_PAUSED;
}

void SDL_PauseAudioDevice(SDL_AudioDeviceID id, int pause) {
  struct audio_device *device = find_device(id);
  if (!device || device->playing == !pause) return;
  hold_device(id);
  if (!pause) wake_speaker(false);
  device->playing = device->open && !pause;
  release_device(id);
}

void SDL_CloseAudioDevice(SDL_AudioDeviceID id) {
  struct audio_device *device = find_device(id);
  if (!device) return;
  hold_device(id);
  free_buffers(device);
  *device = (struct audio_device){.holds = device->holds};
  release_device(id);
}

void close_audio(void) {
  for (int i = 0; i < MAX_DEVICES; i++)
    if (audio_devices[i].open) SDL_CloseAudioDevice(i + 1);
}

int SDL_QueueAudio(SDL_AudioDeviceID id, const void *data, Uint32 size) {
  struct audio_device *device = find_device(id);
  if (!device) return -1;
  if (device->spec.callback) return SDL_SetError("Audio device has a callback, queueing not allowed");
  REQUIRE(data || !size, -1);
  void *room = fifo_extend(&device->queue, size);
  if (!room) return -1;
  memcpy(room, data, size);
  return 0;
}

Uint32 SDL_GetQueuedAudioSize(SDL_AudioDeviceID id) {
  feed_speaker();
  struct audio_device *device = find_device(id);
  return device ? device->queue.size : 0;
}

void SDL_ClearQueuedAudio(SDL_AudioDeviceID id) {
  struct audio_device *device = find_device(id);
  if (device) fifo_take(&device->queue, NULL, SIZE_MAX);
}

SDL_AudioStatus SDL_GetAudioStatus(void) { return SDL_GetAudioDeviceStatus(1); }
void SDL_PauseAudio(int pause) { SDL_PauseAudioDevice(1, pause); }
void SDL_LockAudio(void) { SDL_LockAudioDevice(1); }
void SDL_UnlockAudio(void) { SDL_UnlockAudioDevice(1); }
void SDL_CloseAudio(void) { SDL_CloseAudioDevice(1); }

void SDL_MixAudio(Uint8 *to, const Uint8 *from, Uint32 size, int volume) {
  struct audio_device *device = find_device(1);
  if (device) SDL_MixAudioFormat(to, from, device->spec.format, size, volume);
}
