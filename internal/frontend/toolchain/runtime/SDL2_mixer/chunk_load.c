// Makes a chunk from a sound file.
#include "track.h"

static bool convert_all(struct track *track, SDL_AudioStream *stream) {
  Uint8 batch[TRACK_BATCH];
  for (int frames; (frames = read_track(track, batch, INT64_MAX));)
    if (SDL_AudioStreamPut(stream, batch, frames * frame_size(track->layout))) return false;
  return !SDL_AudioStreamFlush(stream);
}

static Mix_Chunk *take_chunk(SDL_AudioStream *stream, int size) {
  size = SDL_min(size, SDL_AudioStreamAvailable(stream)); // a file may claim more than it holds
  Uint8 *samples = malloc(size + 1);
  Mix_Chunk *chunk = samples ? Mix_QuickLoad_RAW(samples, SDL_AudioStreamGet(stream, samples, size)) : NULL;
  if (!chunk) {
    free(samples);
    SDL_OutOfMemory();
    return NULL;
  }
  chunk->allocated = true;
  return chunk;
}

static Mix_Chunk *decode(struct track *track) {
  struct layout from = track->layout, to = mixer.layout;
  double frames = floor((double)track->frames * to.rate / from.rate);
  if (frames * frame_size(to) > MAX_SOUND_BYTES) {
    SDL_SetError("A chunk is limited to 1 GiB: play a longer sound as music");
    return NULL;
  }
  SDL_AudioStream *stream = SDL_NewAudioStream(from.format, from.channels, from.rate, to.format, to.channels, to.rate);
  Mix_Chunk *chunk = stream && convert_all(track, stream) ? take_chunk(stream, frames * frame_size(to)) : NULL;
  SDL_FreeAudioStream(stream);
  return chunk;
}

Mix_Chunk *Mix_LoadWAV_RW(SDL_RWops *file, int close) {
  if (!file) {
    SDL_SetError("Mix_LoadWAV_RW with NULL src");
    return NULL;
  }
  struct track track;
  bool opened = require_mixer() && open_track(&track, file);
  if (close) SDL_RWclose(file);
  if (!opened) return NULL;
  Mix_Chunk *chunk = decode(&track);
  close_track(&track);
  return chunk;
}

Mix_Chunk *Mix_LoadWAV(const char *path) {
  SDL_RWops *file = SDL_RWFromFile(path, "rb");
  return file ? Mix_LoadWAV_RW(file, true) : NULL;
}
