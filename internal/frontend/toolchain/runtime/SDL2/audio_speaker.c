// The speaker: it takes sound from the devices by the clock, adds them, and hands the sum to the host.
#include "audio.h"

// Sound that is later than this is left out, as on a real device. The program was busy, or paused in a debugger.
#define MAX_DELAY (250 * MILLISECOND)

enum { BATCH = 2048, FRAME = 2 * sizeof(Sint16) };

static int rate;
static Sint64 start;       // the time of the first frame
static Sint64 played, gap; // in frames: all that is past, and the silence in it that the host has not been told of
static bool busy;          // a callback is running
static bool starved;       // a device was locked when its sound came due

struct layout tune_speaker(int wanted) {
  if (!rate) {
    rate = wanted;
    start = __emterp_sdl_now();
  }
  return (struct layout){AUDIO_S16, 2, rate};
}

static Sint64 next_due(void) { return start + played / rate * SECOND + played % rate * SECOND / rate; }

static void skip_to(Sint64 time) {
  Sint64 elapsed = time - start, frame = elapsed / SECOND * rate + elapsed % SECOND * rate / SECOND;
  gap += SDL_max(frame - played, 0);
  played = SDL_max(frame, played);
}

// A paused device still plays what its callback has made, since the callback itself may have paused it.
#define EACH_PLAYING(device) \
  for (struct audio_device *device = audio_devices; device < audio_devices + MAX_DEVICES; device++) \
    if (device->playing || (device->open && SDL_AudioStreamAvailable(device->output)))

static bool is_playing(void) {
  EACH_PLAYING(device) return true;
  return false;
}

void wake_speaker(bool only_if_starved) {
  if (only_if_starved && !starved) return;
  if (!is_playing()) skip_to(__emterp_sdl_now());
  starved = false;
  reschedule(SOUND);
}

static void take_period(struct audio_device *device) {
  SDL_AudioDeviceID id = device - audio_devices + 1;
  SDL_AudioSpec spec = device->spec;
  hold_device(id);
  fill_silence(device->period, spec.format, spec.size);
  if (spec.callback) spec.callback(spec.userdata, device->period, spec.size);
  else fifo_take(&device->queue, device->period, spec.size);
  // The callback may have closed its device. One that has run out of memory stops.
  if (device->open && SDL_AudioStreamPut(device->output, device->period, device->spec.size)) device->playing = false;
  release_device(id);
}

// refill gives every device some sound to play, unless one is locked.
static bool refill(void) {
  EACH_PLAYING(device) {
    while (device->playing && !SDL_AudioStreamAvailable(device->output)) {
      if (device->holds) return false;
      take_period(device);
    }
  }
  return true;
}

static void play_batch(void) {
  static Sint16 sum[2 * BATCH], part[2 * BATCH];
  int size = sizeof sum, parts = 0;
  EACH_PLAYING(device) size = SDL_min(size, SDL_AudioStreamAvailable(device->output));
  EACH_PLAYING(device) {
    SDL_AudioStreamGet(device->output, parts ? part : sum, size);
    if (parts++) SDL_MixAudioFormat((Uint8 *)sum, (Uint8 *)part, AUDIO_S16, size, SDL_MIX_MAXVOLUME);
  }
  if (!parts || !size) return;
  __emterp_sdl_play(sum, size / FRAME, rate, gap);
  played += size / FRAME;
  gap = 0;
}

// has_surplus reports whether every device has more sound ready. That goes out at once, to keep the host well supplied.
static bool has_surplus(void) {
  EACH_PLAYING(device) if (!SDL_AudioStreamAvailable(device->output)) return false;
  return true;
}

Sint64 run_audio(void) {
  if (busy || !is_playing()) return FOREVER;
  Sint64 now = __emterp_sdl_now();
  if (now - next_due() > MAX_DELAY) skip_to(now);
  busy = true;
  bool supplied = true;
  while (is_playing() && (next_due() <= now || has_surplus()) && (supplied = refill())) play_batch();
  busy = false;
  starved = !supplied;
  return starved || !is_playing() ? FOREVER : next_due();
}
