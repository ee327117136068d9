// What the files of SDL_mixer share. Its clock is the count of frames that it has mixed.
#pragma once
#include <SDL_mixer.h>

#include "../SDL2/audio.h"

#define mixer __mix_mixer
#define require_mixer __mix_require_mixer
#define mix_channels __mix_mix_channels
#define halt_channel __mix_halt_channel
#define mix_music __mix_mix_music
#define close_music __mix_close_music
#define effects_of __mix_effects_of
#define apply_effects __mix_apply_effects
#define drop_effects __mix_drop_effects

struct effect {
  Mix_EffectFunc_t apply;
  Mix_EffectDone_t done;
  void *userdata;
  struct effect *next;
};

struct fade {
  Mix_Fading direction;
  Sint64 done, length; // in frames
};

struct channel {
  Mix_Chunk *chunk;
  bool playing, paused;
  Uint32 offset; // in the chunk's bytes
  int loops;     // after this one, or negative for ever
  Sint64 limit;  // the frames until it expires, or zero
  Uint64 order;  // says which sound began first
  int volume, group;
  // A fade moves volume between zero and peak, and then puts it back to resting.
  struct fade fade;
  int peak, resting;
  struct effect *effects;
};

extern struct mixer {
  int opened; // how often
  SDL_AudioDeviceID device;
  struct layout layout;
  Uint8 *scratch; // has room for one period
  struct channel *channels;
  int channel_count, reserved;
  struct effect *post_effects;
} mixer;

// LOCK keeps the callback out until the end of the block.
INLINE void unlock_mixer(const SDL_AudioDeviceID *device) { release_device(*device); }
#define LOCK()                                                                   \
  __attribute__((cleanup(unlock_mixer))) SDL_AudioDeviceID locked = mixer.device; \
  hold_device(locked)

// require_mixer sets an error unless the mixer is open.
bool require_mixer(void);

INLINE bool is_channel(int index) { return index >= 0 && index < mixer.channel_count; }
INLINE Sint64 frames_in(int ms) { return ms > 0 ? ((Sint64)ms * mixer.layout.rate + 999) / 1000 : 0; }

INLINE int faded(int volume, struct fade fade) {
  if (fade.direction == MIX_NO_FADING) return volume;
  Sint64 part = fade.direction == MIX_FADING_IN ? fade.done : fade.length - fade.done;
  return fade.length ? volume * part / fade.length : 0;
}

// set_volume takes a negative volume as a question, and returns the old one.
INLINE int set_volume(int *volume, int wanted) {
  int old = *volume;
  if (wanted >= 0) *volume = SDL_min(wanted, MIX_MAX_VOLUME);
  return old;
}

// These add their sound to a period.
void mix_channels(Uint8 *out, int size);
void mix_music(Uint8 *out, int size);
void halt_channel(int index);
void close_music(void);

// effects_of returns the list of a channel or of MIX_CHANNEL_POST, or else sets an error.
struct effect **effects_of(int channel);
void apply_effects(int channel, void *samples, int size);
void drop_effects(int channel);
