// What the files of sound share, SDL_mixer's among them.
#pragma once
#include "internal.h"

#define check_layout __sdl_check_layout
#define fill_silence __sdl_fill_silence
#define samples_to_floats __sdl_samples_to_floats
#define floats_to_samples __sdl_floats_to_samples
#define remix_channels __sdl_remix_channels
#define resample __sdl_resample
#define fifo_extend __sdl_fifo_extend
#define fifo_take __sdl_fifo_take
#define audio_devices __sdl_audio_devices
#define hold_device __sdl_hold_device
#define release_device __sdl_release_device
#define holds_device __sdl_holds_device
#define tune_speaker __sdl_tune_speaker
#define wake_speaker __sdl_wake_speaker

enum { MAX_CHANNELS = 8, MIN_RATE = 1000, MAX_RATE = 384000, MAX_SOUND_BYTES = 1 << 30, MAX_DEVICES = 16 };

// A frame has one sample for each channel.
struct layout {
  SDL_AudioFormat format;
  int channels, rate;
};

INLINE int sample_size(SDL_AudioFormat format) { return SDL_AUDIO_BITSIZE(format) / 8; }
INLINE int frame_size(struct layout layout) { return sample_size(layout.format) * layout.channels; }
INLINE struct layout layout_of(const SDL_AudioSpec *spec) { return (struct layout){spec->format, spec->channels, spec->freq}; }
INLINE bool same_layout(struct layout a, struct layout b) { return a.format == b.format && a.channels == b.channels && a.rate == b.rate; }

// check_layout sets an error unless such sound can be converted.
bool check_layout(struct layout layout);
void fill_silence(void *samples, SDL_AudioFormat format, size_t size);
void samples_to_floats(float *to, const void *from, SDL_AudioFormat format, int count);
void floats_to_samples(void *to, const float *from, SDL_AudioFormat format, int count);
void remix_channels(float *to, int to_channels, const float *from, int from_channels, int frames);

// An output frame is made from FILTER_WIDTH input frames. It lies phase / to_rate of the way between the middle two.
enum { FILTER_WIDTH = 10 };
struct resampler {
  int channels, from_rate, to_rate;
  int frame, phase; // the first input frame that the next output needs
};
// resample makes at most room frames from the input that there is, and returns how many.
int resample(struct resampler *r, float *to, int room, const float *from, int frames);

// fifo is a queue of bytes.
struct fifo {
  Uint8 *data;
  size_t start, size, capacity;
};
// fifo_extend adds size bytes, for the caller to fill in. It sets an error and returns null if there is no room.
void *fifo_extend(struct fifo *fifo, size_t size);
// fifo_take removes up to size bytes, and copies them unless to is null.
size_t fifo_take(struct fifo *fifo, void *to, size_t size);

struct audio_device {
  bool open, playing;
  int holds; // how often it is locked
  SDL_AudioSpec spec;
  Uint8 *period;           // what the callback fills
  struct fifo queue;       // in place of a callback
  SDL_AudioStream *output; // what the speaker has yet to play
};
extern struct audio_device audio_devices[MAX_DEVICES];

// These lock and unlock a device, but never run its callback.
void hold_device(SDL_AudioDeviceID id);
void release_device(SDL_AudioDeviceID id);
// holds_device reports whether the calling thread has locked a device, or is in its callback.
bool holds_device(SDL_AudioDeviceID id);

// tune_speaker returns the speaker's layout, whose rate is that of the first call.
struct layout tune_speaker(int rate);
// wake_speaker is called when a device starts to play or, with only_if_starved, is unlocked.
void wake_speaker(bool only_if_starved);

// Plays frames of two 16-bit samples, after a gap of some frames of silence.
__EMTERP_BUILTIN(sdl_play) void __emterp_sdl_play(const Sint16 *samples, int frames, int rate, Sint64 gap);
