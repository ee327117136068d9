// Makes seeded random calls to SDL_mixer between periods, and prints their results and a checksum of each period.
#include <SDL.h>
#include <SDL_mixer.h>

enum { CHUNKS = 6, PERIOD = 256, CHANNELS = 6 };

static Mix_Chunk *chunks[CHUNKS];
static Uint32 seed;
static volatile int periods_left;

static int below(int limit) {
  seed = seed * 1664525 + 1013904223;
  return (seed >> 8) % limit;
}

static void finished(int channel) { printf("finished %d\n", channel); }

static int random_call(int kind) {
  int channel = below(CHANNELS), any = below(CHANNELS + 1) - 1, a = below(256), b = below(256);
  switch (kind) {
  case 0: case 1: return Mix_PlayChannel(any, chunks[a % CHUNKS], 0);
  case 2: return Mix_Volume(any, a - 40);
  case 3: return Mix_VolumeChunk(chunks[a % CHUNKS], b - 40);
  case 4: return Mix_SetPanning(channel, a, b);
  case 5: return Mix_SetDistance(channel, a % 255 + 1);
  case 6: return Mix_SetPosition(channel, 3 * a - 300, b + !b);
  case 7: return Mix_HaltChannel(channel);
  case 8: return Mix_Playing(any);
  case 9: return Mix_GroupChannel(channel, a % 2);
  case 10: return 10 * Mix_GroupCount(a % 2) + Mix_GroupAvailable(a % 2);
  case 11: return Mix_ReserveChannels(a % 3);
  case 12: return Mix_MasterVolume(64 + a % 65);
  default: return Mix_HaltGroup(a % 8);
  }
}

// The calls are made from the mixer's own hook, so that they fall between the same periods everywhere.
static void after_mix(void *unused, Uint8 *samples, int size) {
  if (!periods_left) return;
  Uint32 sum = 0;
  for (int i = 0; i < size; i++) sum = 31 * sum + samples[i];
  printf("period %08x\n", sum);
  for (int i = 0; i < 3; i++) {
    int kind = below(14), result = random_call(kind);
    printf("call %d gives %d\n", kind, result);
  }
  periods_left--;
}

int main(int argc, char **argv) {
  seed = 1;
  if (Mix_OpenAudioDevice(192000, AUDIO_S16, 2, PERIOD, NULL, 0)) return 1;
  Mix_AllocateChannels(CHANNELS);
  Mix_ChannelFinished(finished);
  for (int i = 0; i < CHUNKS; i++) {
    int size = 4 * (100 + below(8 * PERIOD));
    Uint8 *samples = malloc(size);
    for (int j = 0; j < size; j++) samples[j] = below(256);
    chunks[i] = Mix_QuickLoad_RAW(samples, size);
  }
  periods_left = atoi(argv[1]);
  Mix_SetPostMix(after_mix, NULL);
  while (periods_left) SDL_Delay(1);
  Mix_ChannelFinished(NULL);
  Mix_CloseAudio();
  return 0;
}
