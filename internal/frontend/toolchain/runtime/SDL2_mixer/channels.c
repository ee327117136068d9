// The channels, each of which plays one chunk. A hook may change or move them, so they are known by index.
#include "mixer.h"

enum { MAX_MIXER_CHANNELS = 1 << 16 };

static int master_volume = MIX_MAX_VOLUME;
static void (*finished_hook)(int channel);

// EACH_CHANNEL visits the channel named, or all of them for -1.
#define EACH_CHANNEL(i, which) \
  for (int i = (which) == -1 ? 0 : (which); is_channel(i) && ((which) == -1 || i == (which)); i++)

static void end_fade(struct channel *c) {
  if (c->fade.direction != MIX_NO_FADING) c->volume = c->resting;
  c->fade.direction = MIX_NO_FADING;
}

static void begin_fade(struct channel *c, Mix_Fading direction, int ms) {
  if (c->fade.direction == MIX_NO_FADING) c->resting = c->volume;
  c->peak = c->volume;
  c->fade = (struct fade){direction, 0, frames_in(ms)};
}

void halt_channel(int index) {
  struct channel *c = &mixer.channels[index];
  end_fade(c);
  c->limit = 0;
  if (!c->playing) return;
  c->playing = false;
  if (finished_hook) finished_hook(index);
  drop_effects(index);
}

// pass_time moves a channel's limit and fade on by one period.
static void pass_time(int index, int frames) {
  struct channel *c = &mixer.channels[index];
  if (c->limit < 0) return halt_channel(index);
  if (c->limit) c->limit = c->limit > frames ? c->limit - frames : -1;
  if (c->fade.direction == MIX_NO_FADING) return;
  if (c->fade.done < c->fade.length) {
    c->volume = faded(c->peak, c->fade);
    c->fade.done += frames;
  } else if (c->fade.direction == MIX_FADING_OUT) {
    halt_channel(index);
  } else {
    end_fade(c);
  }
}

static bool is_audible(int index) { return is_channel(index) && mixer.channels[index].playing && !mixer.channels[index].paused; }

static Uint32 whole_frames(const Mix_Chunk *chunk) { return chunk->alen - chunk->alen % frame_size(mixer.layout); }

// mix_some adds the channel's sound as far as the end of its chunk, and returns how many bytes that is.
static int mix_some(int index, Uint8 *out, int room) {
  struct channel *c = &mixer.channels[index];
  Uint32 end = whole_frames(c->chunk), start = SDL_min(c->offset, end), size = SDL_min(end - start, (Uint32)room);
  int volume = master_volume * c->volume * c->chunk->volume / (MIX_MAX_VOLUME * MIX_MAX_VOLUME);
  Uint8 *samples = c->chunk->abuf + start;
  c->offset = start + size < end ? start + size : 0;
  bool ended = !c->offset && (!c->loops || !end);
  if (!c->offset && c->loops > 0) c->loops--;
  if (c->effects) {
    samples = memcpy(mixer.scratch, samples, size);
    apply_effects(index, samples, size);
  }
  SDL_MixAudioFormat(out, samples, mixer.layout.format, size, volume);
  if (ended && is_channel(index)) halt_channel(index);
  return size;
}

void mix_channels(Uint8 *out, int size) {
  EACH_CHANNEL(i, -1) {
    if (is_audible(i)) pass_time(i, size / frame_size(mixer.layout));
    for (int done = 0; done < size && is_audible(i);) done += mix_some(i, out + done, size - done);
  }
}

int Mix_AllocateChannels(int count) {
  LOCK();
  if (count < 0 || !require_mixer()) return mixer.channel_count;
  if (count > MAX_MIXER_CHANNELS) {
    SDL_SetError("The mixer is limited to %d channels", MAX_MIXER_CHANNELS);
    return mixer.channel_count;
  }
  for (int i = count; is_channel(i); i++) {
    halt_channel(i);
    drop_effects(i);
  }
  struct channel *channels = realloc(mixer.channels, (count + 1) * sizeof *channels);
  if (!channels) {
    SDL_OutOfMemory();
    return mixer.channel_count;
  }
  for (int i = mixer.channel_count; i < count; i++) channels[i] = (struct channel){.volume = MIX_MAX_VOLUME, .group = -1};
  mixer.channels = channels;
  return mixer.channel_count = count;
}

int Mix_ReserveChannels(int count) { return mixer.reserved = SDL_clamp(count, 0, mixer.channel_count); }

static int play(int index, Mix_Chunk *chunk, int loops, int limit_ms) {
  static Uint64 started;
  if (!chunk) return SDL_SetError("Tried to play a NULL chunk");
  if (!require_mixer()) return -1;
  if (!whole_frames(chunk)) return SDL_SetError("Tried to play a chunk with a bad frame");
  if (index == -1) {
    for (index = mixer.reserved; is_channel(index) && mixer.channels[index].playing;) index++;
    if (!is_channel(index)) return SDL_SetError("No free channels available");
  }
  if (is_channel(index)) halt_channel(index);
  if (!is_channel(index)) return SDL_SetError("Invalid channel number");
  struct channel *c = &mixer.channels[index];
  *c = (struct channel){chunk, .playing = true, .loops = loops, .limit = frames_in(limit_ms), .order = ++started,
                        .volume = c->volume, .group = c->group, .effects = c->effects};
  return index;
}

int Mix_PlayChannelTimed(int channel, Mix_Chunk *chunk, int loops, int limit_ms) {
  LOCK();
  return play(channel, chunk, loops, limit_ms);
}

int Mix_FadeInChannelTimed(int channel, Mix_Chunk *chunk, int loops, int ms, int limit_ms) {
  LOCK();
  channel = play(channel, chunk, loops, limit_ms);
  if (channel < 0) return -1;
  begin_fade(&mixer.channels[channel], MIX_FADING_IN, ms);
  mixer.channels[channel].volume = 0;
  return channel;
}

int Mix_PlayChannel(int channel, Mix_Chunk *chunk, int loops) { return Mix_PlayChannelTimed(channel, chunk, loops, -1); }
int Mix_FadeInChannel(int channel, Mix_Chunk *chunk, int loops, int ms) { return Mix_FadeInChannelTimed(channel, chunk, loops, ms, -1); }

int Mix_HaltChannel(int channel) {
  LOCK();
  EACH_CHANNEL(i, channel) halt_channel(i);
  return 0;
}

int Mix_ExpireChannel(int channel, int ms) {
  int count = 0;
  EACH_CHANNEL(i, channel) {
    mixer.channels[i].limit = frames_in(ms);
    count++;
  }
  return count;
}

int Mix_FadeOutChannel(int channel, int ms) {
  int count = 0;
  EACH_CHANNEL(i, channel) {
    struct channel *c = &mixer.channels[i];
    if (!c->playing || !c->volume || c->fade.direction == MIX_FADING_OUT) continue;
    begin_fade(c, MIX_FADING_OUT, ms);
    count++;
  }
  return count;
}

int Mix_Volume(int channel, int volume) {
  int sum = 0, count = 0;
  EACH_CHANNEL(i, channel) {
    sum += set_volume(&mixer.channels[i].volume, volume);
    count++;
  }
  return count ? sum / count : 0;
}

int Mix_MasterVolume(int volume) { return set_volume(&master_volume, volume); }

void Mix_Pause(int channel) { EACH_CHANNEL(i, channel) mixer.channels[i].paused = mixer.channels[i].playing; }
void Mix_Resume(int channel) { EACH_CHANNEL(i, channel) mixer.channels[i].paused = false; }

int Mix_Paused(int channel) {
  int count = 0;
  EACH_CHANNEL(i, channel) count += mixer.channels[i].playing && mixer.channels[i].paused;
  return count;
}

int Mix_Playing(int channel) {
  feed_speaker();
  int count = 0;
  EACH_CHANNEL(i, channel) count += mixer.channels[i].playing;
  return count;
}

Mix_Fading Mix_FadingChannel(int channel) {
  feed_speaker();
  return is_channel(channel) ? mixer.channels[channel].fade.direction : MIX_NO_FADING;
}

Mix_Chunk *Mix_GetChunk(int channel) { return is_channel(channel) ? mixer.channels[channel].chunk : NULL; }
void Mix_ChannelFinished(void (*hook)(int channel)) { finished_hook = hook; }
