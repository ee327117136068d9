// Checks what SDL_mixer does over time: loops, limits, fades and music. It takes a file of music that lasts a second.
#include <SDL.h>
#include <SDL_mixer.h>
#include <assert.h>

static int level, music_ends;

static void measure(void *unused, Uint8 *samples, int size) { level = *(Sint16 *)samples; }
static void count_end(void) { music_ends++; }

// It takes a period or two for the mixer to notice.
static void expect_duration(int (*is_playing)(void), int ms) {
  Uint32 start = SDL_GetTicks();
  while (is_playing()) SDL_Delay(1);
  int lasted = SDL_GetTicks() - start;
  if (abs(lasted - ms) > 30) printf("%d ms in place of %d\n", lasted, ms);
}

static int any_channel(void) { return Mix_Playing(-1); }

static void check_channels(void) {
  static Sint16 steady[2 * 4410];
  for (size_t i = 0; i < SDL_arraysize(steady); i++) steady[i] = 10000;
  Mix_Chunk *chunk = Mix_QuickLoad_RAW((Uint8 *)steady, sizeof steady);
  Mix_PlayChannel(-1, chunk, 2);
  expect_duration(any_channel, 300);
  Mix_PlayChannelTimed(-1, chunk, -1, 450);
  expect_duration(any_channel, 450);

  Mix_FadeInChannel(3, chunk, -1, 400);
  SDL_Delay(200);
  assert(Mix_FadingChannel(3) == MIX_FADING_IN && abs(level - 5000) < 500);
  SDL_Delay(250);
  assert(Mix_FadingChannel(3) == MIX_NO_FADING && level == 10000);
  Mix_Pause(3);
  SDL_Delay(50);
  assert(Mix_Paused(-1) == 1 && level == 0);
  Mix_Resume(-1);
  assert(Mix_FadeOutChannel(-1, 200) == 1);
  expect_duration(any_channel, 200);
  assert(Mix_Volume(3, -1) == MIX_MAX_VOLUME);
  Mix_FreeChunk(chunk);
}

static void check_music(const char *path) {
  Mix_Music *music = Mix_LoadMUS(path);
  assert(music && Mix_MusicDuration(music) == 1);
  Mix_HookMusicFinished(count_end);
  Mix_PlayMusic(music, 2);
  expect_duration(Mix_PlayingMusic, 2000);
  Mix_FadeInMusicPos(music, 1, 100, 0.75);
  expect_duration(Mix_PlayingMusic, 250);
  Mix_PlayMusic(music, -1);
  SDL_Delay(1200);
  Mix_FadeOutMusic(300);
  Mix_FreeMusic(music); // which waits for the fade
  assert(music_ends == 3);
}

int main(int argc, char **argv) {
  assert(Mix_OpenAudio(44100, AUDIO_S16, 2, 512) == 0);
  Mix_SetPostMix(measure, NULL);
  check_channels();
  check_music(argv[1]);
  assert(!Mix_LoadMUS_RW(SDL_RWFromConstMem("MThd and so on", 14), 1));
  puts(Mix_GetError());
  Mix_CloseAudio();
  SDL_Quit();
  return 0;
}
