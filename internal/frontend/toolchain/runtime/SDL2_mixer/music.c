// The one piece of music that plays, or the hook that takes its place.
#include "track.h"

struct _Mix_Music {
  struct track track;
  char name[]; // of its file
};

static struct {
  Mix_Music *music;
  SDL_AudioStream *output;
  int plays; // with this one, or negative for ever
  bool read_all;
  struct fade fade;
} player;

static int volume = MIX_MAX_VOLUME;
static bool paused;
static void (*finished_hook)(void);
static SDL_AudioCallback hook;
static void *hook_data;

static void stop(void) {
  SDL_FreeAudioStream(player.output);
  memset(&player, 0, sizeof player);
}

static void finish(void) {
  stop();
  if (finished_hook) finished_hook();
}

// decode_some adds to the player's output, and starts the track again where it is to repeat.
static void decode_some(void) {
  struct track *track = &player.music->track;
  Uint8 batch[TRACK_BATCH];
  bool repeats = player.plays != 1;
  Sint64 end = repeats && track->loop_end ? track->loop_end : track->frames;
  int frames = read_track(track, batch, end - track->position);
  if (!frames && repeats) {
    seek_track(track, track->loop_start);
    if (player.plays > 0) player.plays--;
    frames = read_track(track, batch, end - track->position);
  }
  if (frames && !SDL_AudioStreamPut(player.output, batch, frames * frame_size(track->layout))) return;
  SDL_AudioStreamFlush(player.output);
  player.read_all = true;
}

// pass_time moves a fade on, and reports whether the music goes on.
static bool pass_time(int frames) {
  if (player.fade.done < player.fade.length) player.fade.done = SDL_min(player.fade.done + frames, player.fade.length);
  else if (player.fade.direction == MIX_FADING_OUT) return false;
  else player.fade.direction = MIX_NO_FADING;
  return true;
}

void mix_music(Uint8 *out, int size) {
  if (hook) return hook(hook_data, out, size);
  if (!player.music || paused) return;
  if (!pass_time(size / frame_size(mixer.layout))) return finish();
  while (!player.read_all && SDL_AudioStreamAvailable(player.output) < size) decode_some();
  int made = SDL_AudioStreamGet(player.output, mixer.scratch, size);
  SDL_MixAudioFormat(out, mixer.scratch, mixer.layout.format, made, faded(volume, player.fade));
  if (made < size) finish();
}

void close_music(void) {
  Mix_HaltMusic();
  volume = MIX_MAX_VOLUME;
}

static Mix_Music *load(SDL_RWops *file, bool close, const char *name) {
  REQUIRE(file, NULL);
  Mix_Music *music = malloc(sizeof *music + strlen(name) + 1);
  if (!music) SDL_OutOfMemory();
  Sint64 start = SDL_RWtell(file);
  bool opened = music && require_mixer() && open_track(&music->track, file);
  if (close) SDL_RWclose(file);
  else if (!opened) SDL_RWseek(file, start, RW_SEEK_SET);
  if (!opened) {
    free(music);
    return NULL;
  }
  strcpy(music->name, name);
  return music;
}

Mix_Music *Mix_LoadMUS(const char *path) {
  SDL_RWops *file = SDL_RWFromFile(path, "rb");
  if (!file) return NULL;
  const char *slash = strrchr(path, '/');
  return load(file, true, slash ? slash + 1 : path);
}

Mix_Music *Mix_LoadMUS_RW(SDL_RWops *file, int close) { return load(file, close, ""); }
Mix_Music *Mix_LoadMUSType_RW(SDL_RWops *file, Mix_MusicType type, int close) { return load(file, close, ""); }

// await_fade lets music that is fading out end, as SDL_mixer does before it plays or frees any. It cannot while it is held up.
static void await_fade(void) {
  while (player.fade.direction == MIX_FADING_OUT && !paused && !hook) {
    const struct audio_device *device = &audio_devices[mixer.device - 1];
    if (!device->playing || holds_device(mixer.device)) return;
    SDL_Delay(10);
  }
}

void Mix_FreeMusic(Mix_Music *music) {
  if (!music) return;
  if (music == player.music) await_fade();
  LOCK();
  if (music == player.music) stop();
  close_track(&music->track);
  free(music);
}

static void seek(double seconds) {
  struct track *track = &player.music->track;
  seek_track(track, seconds > 0 ? SDL_min(seconds * track->layout.rate, track->frames) : 0);
  SDL_AudioStreamClear(player.output);
  player.read_all = false;
}

int Mix_FadeInMusicPos(Mix_Music *music, int plays, int ms, double position) {
  if (!require_mixer()) return -1;
  if (!music) return SDL_SetError("music parameter was NULL");
  await_fade();
  LOCK();
  stop();
  struct layout from = music->track.layout, to = mixer.layout;
  player.output = SDL_NewAudioStream(from.format, from.channels, from.rate, to.format, to.channels, to.rate);
  if (!player.output) return -1;
  player.music = music;
  player.plays = plays ? plays : 1;
  if (ms > 0) player.fade = (struct fade){MIX_FADING_IN, 0, frames_in(ms)};
  paused = false;
  seek(position);
  return 0;
}

int Mix_FadeInMusic(Mix_Music *music, int plays, int ms) { return Mix_FadeInMusicPos(music, plays, ms, 0); }
int Mix_PlayMusic(Mix_Music *music, int plays) { return Mix_FadeInMusicPos(music, plays, 0, 0); }

int Mix_HaltMusic(void) {
  LOCK();
  if (player.music) finish();
  return 0;
}

int Mix_FadeOutMusic(int ms) {
  if (!require_mixer()) return 0;
  if (ms <= 0) return Mix_HaltMusic() == 0;
  if (!player.music) return 0;
  // A fade that is under way goes on from the level that it has reached.
  enum { FULL = 1 << 16 };
  Sint64 length = frames_in(ms);
  player.fade = (struct fade){MIX_FADING_OUT, length - length * faded(FULL, player.fade) / FULL, length};
  return 1;
}

int Mix_SetMusicPosition(double seconds) {
  LOCK();
  if (!player.music) return SDL_SetError("Music isn't playing");
  seek(seconds);
  return 0;
}

void Mix_RewindMusic(void) { Mix_SetMusicPosition(0); }
void Mix_PauseMusic(void) { paused = true; }
void Mix_ResumeMusic(void) { paused = false; }
int Mix_PausedMusic(void) { return paused; }
int Mix_VolumeMusic(int wanted) { return set_volume(&volume, wanted); }
int Mix_GetMusicVolume(Mix_Music *music) { return faded(volume, player.fade); }

int Mix_PlayingMusic(void) {
  feed_speaker();
  return player.music != NULL;
}

Mix_Fading Mix_FadingMusic(void) {
  feed_speaker();
  return player.fade.direction;
}

void Mix_HookMusic(SDL_AudioCallback callback, void *userdata) {
  LOCK();
  hook = callback;
  hook_data = callback ? userdata : NULL;
}

void *Mix_GetMusicHookData(void) { return hook_data; }
void Mix_HookMusicFinished(void (*callback)(void)) { finished_hook = callback; }

// track_of returns a track that has nothing if there is no music to ask about.
static const struct track *track_of(const Mix_Music *music) {
  static const struct track none;
  if (music || player.music) return &(music ? music : player.music)->track;
  SDL_SetError("Music isn't playing");
  return &none;
}

static double in_seconds(const struct track *track, Sint64 frames) { return track->type ? (double)frames / track->layout.rate : -1; }
static double loop_time(const struct track *track, Sint64 frames) { return track->loop_end ? in_seconds(track, frames) : -1; }
static const char *tag_of(const Mix_Music *music, enum tag tag) { return track_of(music)->tags[tag] ? track_of(music)->tags[tag] : ""; }

Mix_MusicType Mix_GetMusicType(const Mix_Music *music) { return track_of(music)->type; }
double Mix_GetMusicPosition(Mix_Music *music) { return in_seconds(track_of(music), track_of(music)->position); }
double Mix_MusicDuration(Mix_Music *music) { return in_seconds(track_of(music), track_of(music)->frames); }
double Mix_GetMusicLoopStartTime(Mix_Music *music) { return loop_time(track_of(music), track_of(music)->loop_start); }
double Mix_GetMusicLoopEndTime(Mix_Music *music) { return loop_time(track_of(music), track_of(music)->loop_end); }
double Mix_GetMusicLoopLengthTime(Mix_Music *music) { return loop_time(track_of(music), track_of(music)->loop_end - track_of(music)->loop_start); }
const char *Mix_GetMusicTitleTag(const Mix_Music *music) { return tag_of(music, TITLE); }
const char *Mix_GetMusicArtistTag(const Mix_Music *music) { return tag_of(music, ARTIST); }
const char *Mix_GetMusicAlbumTag(const Mix_Music *music) { return tag_of(music, ALBUM); }
const char *Mix_GetMusicCopyrightTag(const Mix_Music *music) { return tag_of(music, COPYRIGHT); }

const char *Mix_GetMusicTitle(const Mix_Music *music) {
  if (!music) music = player.music;
  return music && !*tag_of(music, TITLE) ? music->name : tag_of(music, TITLE);
}
