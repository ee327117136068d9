// The formats of samples and the orders of channels. Between two formats, sound is floats from -1 to 1.
#include "audio.h"

static bool is_format(SDL_AudioFormat format) {
  switch (format) {
  case AUDIO_U8: case AUDIO_S8: case AUDIO_U16LSB: case AUDIO_U16MSB: case AUDIO_S16LSB: case AUDIO_S16MSB:
  case AUDIO_S32LSB: case AUDIO_S32MSB: case AUDIO_F32LSB: case AUDIO_F32MSB: return true;
  default: return false;
  }
}

bool check_layout(struct layout layout) {
  if (!is_format(layout.format)) SDL_SetError("Unsupported audio format %#x", layout.format);
  else if (layout.channels < 1 || layout.channels > MAX_CHANNELS) SDL_SetError("Sound has 1 to %d channels, not %d", MAX_CHANNELS, layout.channels);
  else if (layout.rate < MIN_RATE || layout.rate > MAX_RATE) SDL_SetError("Sound has %d to %d frames a second, not %d", MIN_RATE, MAX_RATE, layout.rate);
  else return true;
  return false;
}

void fill_silence(void *samples, SDL_AudioFormat format, size_t size) {
  memset(samples, format == AUDIO_U8 ? 0x80 : 0, size);
  if (format != AUDIO_U16LSB && format != AUDIO_U16MSB) return;
  for (size_t high = format == AUDIO_U16LSB; high < size; high += 2) ((Uint8 *)samples)[high] = 0x80;
}

// load_bits returns a sample in the high bits, with a sign.
INLINE Uint32 load_bits(const Uint8 *sample, SDL_AudioFormat format) {
  int size = sample_size(format);
  Uint32 bits = size == 1 ? *sample : size == 2 ? *(const Uint16 *)sample : *(const Uint32 *)sample;
  bits = SDL_AUDIO_ISBIGENDIAN(format) ? __builtin_bswap32(bits) : bits << (32 - 8 * size);
  return SDL_AUDIO_ISSIGNED(format) ? bits : bits ^ 0x80000000;
}

INLINE void store_bits(Uint8 *sample, SDL_AudioFormat format, Uint32 bits) {
  int size = sample_size(format);
  if (!SDL_AUDIO_ISSIGNED(format)) bits ^= 0x80000000;
  bits = SDL_AUDIO_ISBIGENDIAN(format) ? __builtin_bswap32(bits) : bits >> (32 - 8 * size);
  if (size == 1) *sample = bits;
  else if (size == 2) *(Uint16 *)sample = bits;
  else *(Uint32 *)sample = bits;
}

union sample {
  Uint32 bits;
  float value;
};

INLINE void load_floats(float *to, const Uint8 *from, SDL_AudioFormat format, int count) {
  for (int i = 0; i < count; i++) {
    union sample sample = {load_bits(from + i * sample_size(format), format)};
    to[i] = SDL_AUDIO_ISFLOAT(format) ? sample.value : (Sint32)sample.bits * 0x1p-31f;
  }
}

// quantize rounds to the nearest level. A float has 24 bits to give, and a NaN is silence.
INLINE Uint32 quantize(float value, int bits) {
  bits = SDL_min(bits, 24);
  float limit = 1 << (bits - 1), level = rintf(value * limit);
  if (!(fabsf(level) < limit)) level = level > 0 ? limit - 1 : level < 0 ? -limit : 0;
  return (Uint32)(Sint32)level << (32 - bits);
}

INLINE void store_floats(Uint8 *to, const float *from, SDL_AudioFormat format, int count) {
  for (int i = 0; i < count; i++) {
    union sample sample = {.value = from[i]};
    store_bits(to + i * sample_size(format), format, SDL_AUDIO_ISFLOAT(format) ? sample.bits : quantize(sample.value, SDL_AUDIO_BITSIZE(format)));
  }
}

// The usual formats get loops of their own.

void samples_to_floats(float *to, const void *from, SDL_AudioFormat format, int count) {
  if (format == AUDIO_F32) memcpy(to, from, count * sizeof *to);
  else if (format == AUDIO_S16) load_floats(to, from, AUDIO_S16, count);
  else load_floats(to, from, format, count);
}

void floats_to_samples(void *to, const float *from, SDL_AudioFormat format, int count) {
  if (format == AUDIO_F32) memcpy(to, from, count * sizeof *from);
  else if (format == AUDIO_S16) store_floats(to, from, AUDIO_S16, count);
  else store_floats(to, from, format, count);
}

// Where each channel stands, in SDL's order: left, right, centre or bass, and in lower case at the side or back.
static const char *const speakers[MAX_CHANNELS + 1] = {"", "C", "LR", "LRB", "LRlr", "LRBlr", "LRCBlr", "LRCBclr", "LRCBlrlr"};

// share says how much of a channel goes to the left or the right of stereo.
static float share(char speaker, char side) {
  if (speaker == side) return 1;
  if (speaker == (side | 0x20) || (speaker | 0x20) == 'c') return M_SQRT1_2;
  return speaker == 'B' ? 0.25f : 0;
}

// Different counts of channels meet in stereo.
void remix_channels(float *to, int to_channels, const float *from, int from_channels, int frames) {
  float to_left[MAX_CHANNELS], to_right[MAX_CHANNELS], total = 0;
  for (int c = 0; c < from_channels; c++) {
    to_left[c] = share(speakers[from_channels][c], 'L');
    to_right[c] = share(speakers[from_channels][c], 'R');
    total += to_left[c];
  }
  for (int c = 0; c < from_channels; c++) {
    to_left[c] /= total;
    to_right[c] /= total;
  }
  for (int i = 0; i < frames; i++, from += from_channels, to += to_channels) {
    float left = 0, right = 0;
    for (int c = 0; c < from_channels; c++) {
      left += from[c] * to_left[c];
      right += from[c] * to_right[c];
    }
    to[0] = to_channels == 1 ? (left + right) / 2 : left;
    for (int c = 1; c < to_channels; c++) to[c] = c == 1 ? right : 0;
  }
}
