// Adds one sound to another.
#include <wasm_simd128.h>

#include "audio.h"

INLINE int add_clamped(int to, int from, int volume, int limit) {
  int sum = to + from * volume / SDL_MIX_MAXVOLUME;
  return SDL_clamp(sum, -limit, limit - 1);
}

__attribute__((target("simd128"))) static void mix_16(Sint16 *to, const Sint16 *from, size_t count, int volume) {
  size_t i = 0;
  v128_t factor = wasm_i16x8_splat(volume), below_one = wasm_i16x8_splat(SDL_MIX_MAXVOLUME - 1);
  for (; i + 8 <= count; i += 8) {
    // The high and low bits are scaled apart, so that each product fits. A negative sample is rounded up, as division does.
    v128_t samples = wasm_v128_load(from + i);
    v128_t high = wasm_i16x8_mul(wasm_i16x8_shr(samples, 7), factor);
    v128_t low = wasm_i16x8_mul(wasm_v128_and(samples, below_one), factor);
    low = wasm_i16x8_add(low, wasm_v128_and(wasm_i16x8_shr(samples, 15), below_one));
    v128_t scaled = wasm_i16x8_add(high, wasm_i16x8_shr(low, 7));
    wasm_v128_store(to + i, wasm_i16x8_add_sat(wasm_v128_load(to + i), scaled));
  }
  for (; i < count; i++) to[i] = add_clamped(to[i], from[i], volume, 0x8000);
}

static void mix_8(Uint8 *to, const Uint8 *from, size_t count, int volume, Uint8 silence) {
  for (size_t i = 0; i < count; i++) to[i] = add_clamped((Sint8)(to[i] ^ silence), (Sint8)(from[i] ^ silence), volume, 0x80) ^ silence;
}

static void mix_floats(float *to, const float *from, size_t count, int volume) {
  float factor = (float)volume / SDL_MIX_MAXVOLUME;
  for (size_t i = 0; i < count; i++) to[i] += from[i] * factor;
}

static void mix_as_floats(Uint8 *to, const Uint8 *from, SDL_AudioFormat format, size_t count, int volume) {
  enum { BATCH = 256 };
  float sum[BATCH], added[BATCH];
  for (size_t done = 0; done < count; done += BATCH) {
    size_t batch = SDL_min(count - done, BATCH), offset = done * sample_size(format);
    samples_to_floats(sum, to + offset, format, batch);
    samples_to_floats(added, from + offset, format, batch);
    mix_floats(sum, added, batch, volume);
    floats_to_samples(to + offset, sum, format, batch);
  }
}

void SDL_MixAudioFormat(Uint8 *to, const Uint8 *from, SDL_AudioFormat format, Uint32 size, int volume) {
  if (!volume || !check_layout((struct layout){format, 1, MIN_RATE})) return;
  size_t count = size / sample_size(format);
  if (format == AUDIO_S16 && (unsigned)volume <= SDL_MIX_MAXVOLUME) mix_16((Sint16 *)to, (const Sint16 *)from, count, volume);
  else if (sample_size(format) == 1) mix_8(to, from, count, volume, format == AUDIO_U8 ? 0x80 : 0);
  else if (format == AUDIO_F32) mix_floats((float *)to, (const float *)from, count, volume);
  else mix_as_floats(to, from, format, count, volume);
}
