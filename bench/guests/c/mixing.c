// Mixes eight sounds into periods of 1,024 stereo frames in one way: mixing KIND PERIODS.
#include <SDL2/SDL.h>
#include <SDL2/SDL_mixer.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 44100, FRAMES = 1024, SOUNDS = 8, SOUND_PERIODS = 16 };

static Sint16 sounds[SOUNDS][SOUND_PERIODS][2 * FRAMES], period[2 * FRAMES];
static int periods_left;
static unsigned checksum;

#ifdef __wasm__
static void play_some(void) { SDL_Delay(1000); }
#else
// A native device would play by the clock, so this takes its place and calls the mixer directly.
static SDL_AudioSpec device;

SDL_AudioDeviceID SDL_OpenAudioDevice(const char *name, int capture, const SDL_AudioSpec *wanted, SDL_AudioSpec *obtained, int changes) {
  device = *wanted;
  device.size = sizeof period;
  *obtained = device;
  return 2;
}

static void play_some(void) { device.callback(device.userdata, (Uint8 *)period, sizeof period); }
#endif

static void count_period(void *unused, Uint8 *samples, int size) {
  if (periods_left-- > 0) checksum = 31 * checksum + ((Sint16 *)samples)[periods_left % (2 * FRAMES)];
}

static void mix_by_hand(void) {
  while (periods_left > 0) {
    memset(period, 0, sizeof period);
    for (int i = 0; i < SOUNDS; i++) SDL_MixAudioFormat((Uint8 *)period, (Uint8 *)sounds[i][periods_left % SOUND_PERIODS], AUDIO_S16, sizeof period, 100);
    count_period(NULL, (Uint8 *)period, sizeof period);
  }
}

static void mix_panned_channels(void) {
  setenv("SDL_AUDIODRIVER", "dummy", 1);
  if (Mix_OpenAudio(RATE, AUDIO_S16, 2, FRAMES)) exit(1);
  for (int i = 0; i < SOUNDS; i++) {
    Mix_PlayChannel(i, Mix_QuickLoad_RAW((Uint8 *)sounds[i], sizeof sounds[i]), -1);
    Mix_SetPanning(i, 30 * i + 10, 245 - 30 * i);
  }
  Mix_SetPostMix(count_period, NULL);
  while (periods_left > 0) play_some();
}

int main(int argc, char **argv) {
  Sint16 *samples = &sounds[0][0][0];
  for (unsigned i = 0; i < sizeof sounds / sizeof *samples; i++) samples[i] = (int)(i * 2654435761u) >> 19;
  periods_left = atoi(argv[2]);
  if (!strcmp(argv[1], "panned channels")) mix_panned_channels();
  else mix_by_hand();
  printf("%x\n", checksum);
}
