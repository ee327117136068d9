// Conversion of sound from one layout to another: as a stream, and through one for a whole buffer.
#include "audio.h"

// Frames are converted in batches that fit on any thread's stack.
enum { BATCH = 128, LEAD_IN = FILTER_WIDTH / 2 - 1, LEAD_OUT = FILTER_WIDTH / 2 };

struct _SDL_AudioStream {
  struct layout from, to;
  // It works on the smaller count of channels.
  struct resampler resampler;
  struct fifo input;
  bool begun; // input has had the silence that comes before the first frame
  struct fifo output;
};

SDL_AudioStream *SDL_NewAudioStream(SDL_AudioFormat from_format, Uint8 from_channels, int from_rate, SDL_AudioFormat to_format,
                                    Uint8 to_channels, int to_rate) {
  struct layout from = {from_format, from_channels, from_rate}, to = {to_format, to_channels, to_rate};
  if (!check_layout(from) || !check_layout(to)) return NULL;
  SDL_AudioStream *stream = malloc(sizeof *stream);
  if (stream) *stream = (SDL_AudioStream){from, to, {SDL_min(from_channels, to_channels), from_rate, to_rate}};
  else SDL_OutOfMemory();
  return stream;
}

static size_t float_frame_size(const SDL_AudioStream *stream) { return stream->resampler.channels * sizeof(float); }

static bool emit(SDL_AudioStream *stream, const float *floats, int frames) {
  float spread[BATCH * MAX_CHANNELS];
  if (stream->to.channels > stream->from.channels) {
    remix_channels(spread, stream->to.channels, floats, stream->from.channels, frames);
    floats = spread;
  }
  void *room = fifo_extend(&stream->output, frames * frame_size(stream->to));
  if (room) floats_to_samples(room, floats, stream->to.format, frames * stream->to.channels);
  return room;
}

// feed_resampler takes silence if floats is null.
static bool feed_resampler(SDL_AudioStream *stream, const float *floats, int frames) {
  struct fifo *input = &stream->input;
  size_t size = float_frame_size(stream);
  void *room = fifo_extend(input, frames * size);
  if (!room) return false;
  if (floats) memcpy(room, floats, frames * size);
  else memset(room, 0, frames * size);

  float made[BATCH * MAX_CHANNELS];
  int count;
  while ((count = resample(&stream->resampler, made, BATCH, (float *)(input->data + input->start), input->size / size)))
    if (!emit(stream, made, count)) return false;
  stream->resampler.frame -= fifo_take(input, NULL, stream->resampler.frame * size) / size;
  return true;
}

static bool convert_batch(SDL_AudioStream *stream, const Uint8 *samples, int frames) {
  float loaded[BATCH * MAX_CHANNELS], folded[BATCH * MAX_CHANNELS], *floats = loaded;
  samples_to_floats(loaded, samples, stream->from.format, frames * stream->from.channels);
  if (stream->to.channels < stream->from.channels) {
    remix_channels(folded, stream->to.channels, loaded, stream->from.channels, frames);
    floats = folded;
  }
  if (stream->from.rate == stream->to.rate) return emit(stream, floats, frames);
  if (!stream->begun) stream->begun = feed_resampler(stream, NULL, LEAD_IN);
  return stream->begun && feed_resampler(stream, floats, frames);
}

int SDL_AudioStreamPut(SDL_AudioStream *stream, const void *data, int size) {
  REQUIRE(stream, -1);
  REQUIRE(data && size >= 0, -1);
  int step = frame_size(stream->from), frames = size / step;
  if (size % step) return SDL_SetError("Can't add partial sample frames");
  if (same_layout(stream->from, stream->to)) {
    void *room = fifo_extend(&stream->output, size);
    if (room) memcpy(room, data, size);
    return room ? 0 : -1;
  }
  for (int done = 0; done < frames; done += BATCH)
    if (!convert_batch(stream, (const Uint8 *)data + done * step, SDL_min(frames - done, BATCH))) return -1;
  return 0;
}

static void restart_resampler(SDL_AudioStream *stream) {
  fifo_take(&stream->input, NULL, SIZE_MAX);
  stream->begun = false;
  stream->resampler.frame = stream->resampler.phase = 0;
}

int SDL_AudioStreamFlush(SDL_AudioStream *stream) {
  REQUIRE(stream, -1);
  bool flushed = !stream->begun || feed_resampler(stream, NULL, LEAD_OUT);
  restart_resampler(stream);
  return flushed ? 0 : -1;
}

int SDL_AudioStreamGet(SDL_AudioStream *stream, void *data, int size) {
  REQUIRE(stream, -1);
  REQUIRE(data, -1);
  if (size % frame_size(stream->to)) return SDL_SetError("Can't request partial sample frames");
  return fifo_take(&stream->output, data, SDL_max(size, 0));
}

int SDL_AudioStreamAvailable(SDL_AudioStream *stream) { return stream ? stream->output.size : 0; }

void SDL_AudioStreamClear(SDL_AudioStream *stream) {
  if (!stream) return;
  restart_resampler(stream);
  fifo_take(&stream->output, NULL, SIZE_MAX);
}

void SDL_FreeAudioStream(SDL_AudioStream *stream) {
  if (!stream) return;
  free(stream->input.data);
  free(stream->output.data);
  free(stream);
}

int SDL_BuildAudioCVT(SDL_AudioCVT *cvt, SDL_AudioFormat from_format, Uint8 from_channels, int from_rate, SDL_AudioFormat to_format,
                      Uint8 to_channels, int to_rate) {
  REQUIRE(cvt, -1);
  struct layout from = {from_format, from_channels, from_rate}, to = {to_format, to_channels, to_rate};
  *cvt = (SDL_AudioCVT){0};
  if (!check_layout(from) || !check_layout(to)) return -1;
  double speed = (double)to_rate / from_rate, ratio = speed * frame_size(to) / frame_size(from);
  *cvt = (SDL_AudioCVT){!same_layout(from, to), from_format, to_format, speed, .len_mult = ceil(ratio), ratio,
                        from_channels, to_channels, from_rate, to_rate};
  return cvt->needed;
}

int SDL_ConvertAudio(SDL_AudioCVT *cvt) {
  if (!cvt || !cvt->buf) return SDL_SetError("No buffer allocated for conversion");
  cvt->len_cvt = cvt->len;
  if (!cvt->needed) return 0;
  SDL_AudioStream *stream = SDL_NewAudioStream(cvt->src_format, cvt->src_channels_, cvt->src_rate_, cvt->dst_format, cvt->dst_channels_, cvt->dst_rate_);
  if (!stream) return -1;
  int frames = cvt->len / frame_size(stream->from);
  bool converted = !SDL_AudioStreamPut(stream, cvt->buf, frames * frame_size(stream->from)) && !SDL_AudioStreamFlush(stream);
  if (converted) cvt->len_cvt = SDL_AudioStreamGet(stream, cvt->buf, (Sint64)frames * cvt->dst_rate_ / cvt->src_rate_ * frame_size(stream->to));
  SDL_FreeAudioStream(stream);
  return converted ? 0 : -1;
}
