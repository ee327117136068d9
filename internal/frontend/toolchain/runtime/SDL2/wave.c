// WAV files: plain samples of 8 to 32 bits, floats, the two telephone codes, and two kinds of ADPCM.
#include "audio.h"

enum { PCM = 1, MS_ADPCM = 2, FLOATS = 3, A_LAW = 6, MU_LAW = 7, IMA_ADPCM = 17, EXTENSIBLE = 0xfffe };
enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, MIN_FORMAT_CHUNK = 16, MAX_FORMAT_CHUNK = 22 + 4 * 256 };

struct wave {
  Uint8 format[MAX_FORMAT_CHUNK];
  int encoding, channels, rate, block_size, bits;
  Uint8 *data;
  Uint32 size;
};

INLINE int unsigned_16(const Uint8 *at) { return *(const Uint16 *)at; }
INLINE int signed_16(const Uint8 *at) { return *(const Sint16 *)at; }
INLINE int clamp_16(Sint64 value) { return SDL_clamp(value, INT16_MIN, INT16_MAX); }

static bool fail(const char *why) {
  SDL_SetError("%s", why);
  return false;
}

static bool allocate(Uint8 **data, Uint64 size) {
  if (size > MAX_SOUND_BYTES) return fail("The sound of a WAVE file is limited to 1 GiB");
  *data = malloc(size + 1);
  return *data || fail("Out of memory");
}

// read_chunks takes the first format and the first data. Data that is cut short is used as far as it goes.
static bool read_chunks(struct wave *w, SDL_RWops *stream) {
  Uint8 header[RIFF_HEADER];
  if (!SDL_RWread(stream, header, sizeof header, 1) || memcmp(header, "RIFF", 4) || memcmp(header + 8, "WAVE", 4))
    return fail("Could not find RIFF or WAVE identifiers (not a Waveform file)");
  Sint64 at = SDL_RWtell(stream), end = SDL_RWseek(stream, 0, RW_SEEK_END);
  Sint64 stated_end = at - 4 + *(Uint32 *)(header + 4);
  bool has_format = false;
  while (SDL_RWseek(stream, at, RW_SEEK_SET) == at && SDL_RWread(stream, header, CHUNK_HEADER, 1)) {
    at += CHUNK_HEADER;
    Uint32 size = SDL_min(*(Uint32 *)(header + 4), SDL_max(end - at, 0));
    if (!memcmp(header, "fmt ", 4) && !has_format) {
      has_format = SDL_RWread(stream, w->format, 1, SDL_min(size, sizeof w->format)) >= MIN_FORMAT_CHUNK;
    } else if (!memcmp(header, "data", 4) && has_format) {
      if (!allocate(&w->data, size)) return false;
      w->size = SDL_RWread(stream, w->data, 1, size);
      SDL_RWseek(stream, SDL_clamp(stated_end, at + size, end), RW_SEEK_SET); // another file may follow
      return true;
    }
    at += (Sint64)size + size % 2;
  }
  return fail(has_format ? "Missing data chunk in WAVE file" : "Missing fmt chunk in WAVE file");
}

// replace_data puts a buffer for decoded samples in place of the data, and returns the data for the caller to free.
static Uint8 *replace_data(struct wave *w, Uint64 size) {
  Uint8 *coded = w->data, *decoded;
  if (!allocate(&decoded, size)) return NULL;
  w->data = decoded;
  w->size = size;
  return coded;
}

static bool widen_24_bits(struct wave *w) {
  Uint32 count = w->size / 3;
  Uint8 *coded = replace_data(w, 4ull * count);
  if (!coded) return false;
  for (Uint32 i = 0; i < count; i++) ((Uint32 *)w->data)[i] = unsigned_16(coded + 3 * i) << 8 | (Uint32)coded[3 * i + 2] << 24;
  free(coded);
  return true;
}

// expand_byte follows ITU-T G.711.
static Sint16 expand_byte(Uint8 code, int encoding) {
  code ^= encoding == A_LAW ? 0xd5 : 0xff;
  int exponent = code >> 4 & 7, mantissa = code & 15, level;
  if (encoding == MU_LAW) level = ((8 * mantissa + 0x84) << exponent) - 0x84;
  else level = exponent ? (16 * mantissa + 0x108) << (exponent - 1) : 16 * mantissa + 8;
  return code & 0x80 ? -level : level;
}

static bool expand_bytes(struct wave *w) {
  Uint32 count = w->size;
  Uint8 *coded = replace_data(w, 2ull * count);
  if (!coded) return false;
  for (Uint32 i = 0; i < count; i++) ((Sint16 *)w->data)[i] = expand_byte(coded[i], w->encoding);
  free(coded);
  return true;
}

static void decode_ms_block(const struct wave *w, const Uint8 *block, int channel, Sint16 *out, int frames) {
  static const short adaptation[16] = {230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230};
  int n = w->channels;
  const Uint8 *weights = w->format + 22 + 4 * block[channel], *header = block + n + 2 * channel;
  int delta = unsigned_16(header), last = signed_16(header + 2 * n), before = signed_16(header + 4 * n);
  out[0] = before;
  out[n] = last;
  for (int i = 2; i < frames; i++) {
    int index = (i - 2) * n + channel, code = block[7 * n + index / 2] >> (index % 2 ? 0 : 4) & 15;
    Sint64 predicted = ((Sint64)last * signed_16(weights) + (Sint64)before * signed_16(weights + 2)) / 256;
    before = last;
    out[i * n] = last = clamp_16(predicted + (code < 8 ? code : code - 16) * delta);
    delta = SDL_clamp(delta * adaptation[code] / 256, 16, UINT16_MAX);
  }
}

static void decode_ima_block(const struct wave *w, const Uint8 *block, int channel, Sint16 *out, int frames) {
  static const Uint16 steps[89] = {
      7,    8,    9,     10,    11,    12,    13,    14,    16,    17,    19,    21,    23,    25,    28,   31,   34,   37,
      41,   45,   50,    55,    60,    66,    73,    80,    88,    97,    107,   118,   130,   143,   157,  173,  190,  209,
      230,  253,  279,   307,   337,   371,   408,   449,   494,   544,   598,   658,   724,   796,   876,  963,  1060, 1166,
      1282, 1411, 1552,  1707,  1878,  2066,  2272,  2499,  2749,  3024,  3327,  3660,  4026,  4428,  4871, 5358, 5894, 6484,
      7132, 7845, 8630,  9493,  10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};
  int n = w->channels, sample = signed_16(block + 4 * channel), index = (Sint8)block[4 * channel + 2];
  out[0] = sample;
  for (int i = 0; i < frames - 1; i++) {
    // The channels take turns, with eight codes each.
    int code = block[4 * (n + i / 8 * n + channel) + i % 8 / 2] >> (i % 2 * 4) & 15;
    index = SDL_clamp(index, 0, 88);
    int step = steps[index], change = step / 8 + (code & 4 ? step : 0) + (code & 2 ? step / 2 : 0) + (code & 1 ? step / 4 : 0);
    out[(i + 1) * n] = sample = clamp_16(code & 8 ? sample - change : sample + change);
    index += code & 4 ? 2 * (code & 3) + 2 : -1;
  }
}

static bool decode_adpcm(struct wave *w) {
  bool ms = w->encoding == MS_ADPCM;
  int n = w->channels, coded_size = w->block_size - (ms ? 7 : 4) * n;
  int most = ms ? 2 * coded_size / n + 2 : coded_size / (4 * n) * 8 + 1, frames = unsigned_16(w->format + 18);
  if (!frames) frames = most;
  if (w->bits != 4 || coded_size < 0 || frames < 2 || frames > most) return fail("Invalid ADPCM blocks in WAVE file");
  Uint32 blocks = w->size / w->block_size;
  Uint8 *coded = replace_data(w, 2ull * blocks * frames * n);
  if (!coded) return false;
  for (Uint32 b = 0; b < blocks; b++)
    for (int c = 0; c < n; c++) (ms ? decode_ms_block : decode_ima_block)(w, coded + b * w->block_size, c, (Sint16 *)w->data + b * frames * n + c, frames);
  free(coded);
  return true;
}

// decode makes the data plain, and returns its format, or zero.
static SDL_AudioFormat decode(struct wave *w) {
  w->encoding = unsigned_16(w->format + (unsigned_16(w->format) == EXTENSIBLE ? 24 : 0));
  w->channels = unsigned_16(w->format + 2);
  w->rate = *(Sint32 *)(w->format + 4);
  w->block_size = unsigned_16(w->format + 12);
  w->bits = unsigned_16(w->format + 14);
  if (!check_layout((struct layout){AUDIO_S16, w->channels, w->rate})) return 0;
  if (w->encoding == PCM && (w->bits == 8 || w->bits == 16 || w->bits == 32)) return w->bits == 8 ? AUDIO_U8 : w->bits == 16 ? AUDIO_S16 : AUDIO_S32;
  if (w->encoding == PCM && w->bits == 24) return widen_24_bits(w) ? AUDIO_S32 : 0;
  if (w->encoding == FLOATS && w->bits == 32) return AUDIO_F32;
  if ((w->encoding == A_LAW || w->encoding == MU_LAW) && w->bits == 8) return expand_bytes(w) ? AUDIO_S16 : 0;
  if (w->encoding == MS_ADPCM || w->encoding == IMA_ADPCM) return decode_adpcm(w) ? AUDIO_S16 : 0;
  SDL_SetError("WAVE format %#x with %d bits is not supported", w->encoding, w->bits);
  return 0;
}

SDL_AudioSpec *SDL_LoadWAV_RW(SDL_RWops *stream, int close, SDL_AudioSpec *spec, Uint8 **samples, Uint32 *size) {
  if (!stream) return NULL; // with the error of whatever failed to open it
  struct wave w = {0};
  SDL_AudioFormat format = 0;
  if (!spec || !samples || !size) SDL_InvalidParamError(!spec ? "spec" : !samples ? "audio_buf" : "audio_len");
  else if (read_chunks(&w, stream)) format = decode(&w);
  if (close) SDL_RWclose(stream);
  if (!format) {
    free(w.data);
    return NULL;
  }
  *spec = (SDL_AudioSpec){w.rate, format, w.channels, .silence = format == AUDIO_U8 ? 0x80 : 0, .samples = 4096};
  *samples = w.data;
  *size = w.size - w.size % frame_size(layout_of(spec));
  return spec;
}

void SDL_FreeWAV(Uint8 *samples) { free(samples); }
