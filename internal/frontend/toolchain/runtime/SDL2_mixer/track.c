// Tells the formats of sound files apart, and reads each.
#include "track.h"

#include "vorbis.h"

enum { MAGIC_SIZE = 36 };

static bool open_wave(struct track *track, SDL_RWops *stream) {
  SDL_AudioSpec spec;
  Uint32 size;
  if (!SDL_LoadWAV_RW(stream, false, &spec, &track->data, &size)) return false;
  track->layout = layout_of(&spec);
  track->frames = size / frame_size(track->layout);
  return true;
}

static bool open_mp3(struct track *track) {
  struct mp3_facts facts;
  int opened = __emterp_mp3_open(track->data, track->size, &facts);
  if (opened <= 0) {
    SDL_SetError(opened < 0 ? "MP3 files need a browser's page, or the option decodeAudio" : "The MP3 file is damaged, over 256 MiB, or not of layer 3");
    return false;
  }
  track->mp3 = facts.key;
  track->frames = facts.frames;
  track->layout = (struct layout){AUDIO_S16, 2, facts.rate};
  return true;
}

// loop_point reads a count of frames, or a time such as 1:30.5.
static Sint64 loop_point(const struct vorbis *vorbis, const char *name) {
  char *text = vorbis_comment(vorbis, name), *rest = text;
  if (!text) return 0;
  double value = strtod(rest, &rest);
  while (*rest == ':') value = 60 * value + strtod(rest + 1, &rest);
  if (strpbrk(text, ":.")) value *= vorbis->rate;
  free(text);
  return value > 0 && value <= vorbis->frames ? value : 0;
}

static bool open_ogg(struct track *track) {
  static const char *const names[TAGS] = {"TITLE", "ARTIST", "ALBUM", "COPYRIGHT"};
  struct vorbis *vorbis = track->vorbis = open_vorbis(track->data, track->size);
  if (!vorbis) return false;
  track->layout = (struct layout){AUDIO_F32, vorbis->channels, vorbis->rate};
  track->frames = vorbis->frames;
  for (int i = 0; i < TAGS; i++) track->tags[i] = vorbis_comment(vorbis, names[i]);
  Sint64 start = loop_point(vorbis, "LOOPSTART"), length = loop_point(vorbis, "LOOPLENGTH");
  Sint64 end = length ? start + length : loop_point(vorbis, "LOOPEND");
  if (start < end && end <= track->frames) {
    track->loop_start = start;
    track->loop_end = end;
  }
  return true;
}

static Mix_MusicType detect(SDL_RWops *stream) {
  Uint8 magic[MAGIC_SIZE] = {0};
  SDL_RWseek(stream, -(Sint64)SDL_RWread(stream, magic, 1, sizeof magic), RW_SEEK_CUR);
  if (!memcmp(magic, "RIFF", 4)) return MUS_WAV;
  if (!memcmp(magic, "OggS", 4) && memcmp(magic + 28, "OpusHead", 8)) return MUS_OGG;
  if (!memcmp(magic, "ID3", 3) || (magic[0] == 0xff && (magic[1] & 0xe6) == 0xe2)) return MUS_MP3;
  return MUS_NONE;
}

bool open_track(struct track *track, SDL_RWops *stream) {
  *track = (struct track){detect(stream)};
  bool opened = false;
  if (track->type == MUS_NONE) SDL_SetError("Unrecognized audio format");
  else if (track->type == MUS_WAV) opened = open_wave(track, stream);
  else if ((track->data = SDL_LoadFile_RW(stream, &track->size, false))) opened = track->type == MUS_OGG ? open_ogg(track) : open_mp3(track);
  if (opened && check_layout(track->layout)) return true;
  close_track(track);
  return false;
}

int read_track(struct track *track, void *to, Sint64 most_frames) {
  int size = frame_size(track->layout);
  int frames = SDL_min(SDL_min(most_frames, TRACK_BATCH / size), track->frames - track->position);
  if (frames <= 0) return 0;
  if (track->type == MUS_WAV) memcpy(to, track->data + track->position * size, frames * size);
  else if (track->type == MUS_OGG) frames = read_vorbis(track->vorbis, to, frames);
  else frames = __emterp_mp3_read(track->data, track->size, track->mp3, track->position, to, frames);
  track->position += frames;
  return frames;
}

void seek_track(struct track *track, Sint64 frame) {
  track->position = SDL_clamp(frame, 0, track->frames);
  if (track->vorbis) seek_vorbis(track->vorbis, track->position);
}

void close_track(struct track *track) {
  for (int i = 0; i < TAGS; i++) free(track->tags[i]);
  close_vorbis(track->vorbis);
  if (track->type == MUS_MP3) __emterp_mp3_close(track->data);
  free(track->data);
}
