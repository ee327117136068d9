// Plays a count on a device with a callback, pauses it, and then adds a queue on a second device.
// With -DOUTSIDE it waits where SDL does not see it.
#include <SDL.h>
#include <assert.h>
#include <unistd.h>

#ifdef OUTSIDE
#define wait_ms(ms) usleep(1000 * (ms))
#else
#define wait_ms SDL_Delay
#endif

static int count;

static void fill(void *unused, Uint8 *stream, int size) {
  for (int i = 0; i < size / 2; i++) ((Sint16 *)stream)[i] = ++count;
}

int main(void) {
  SDL_AudioSpec spec = {.freq = 8000, .format = AUDIO_S16, .channels = 1, .samples = 80, .callback = fill};
  assert(SDL_OpenAudio(&spec, NULL) == 0 && spec.size == 160 && SDL_GetAudioStatus() == SDL_AUDIO_PAUSED);
  SDL_PauseAudio(0);
  wait_ms(95);
  assert(count == 800);

  SDL_LockAudio();
  wait_ms(50);
  assert(count == 800);
  SDL_UnlockAudio();
  wait_ms(50);
  assert(count == 1600);

  SDL_PauseAudio(1);
  wait_ms(105);
  Uint8 loud[400];
  memset(loud, 0x80 + 64, sizeof loud);
  SDL_AudioDeviceID second = SDL_OpenAudioDevice(NULL, 0, &(SDL_AudioSpec){8000, AUDIO_U8, 1, .samples = 100}, NULL, 0);
  assert(second == 2 && SDL_QueueAudio(second, loud, sizeof loud) == 0 && SDL_QueueAudio(1, loud, 1) == -1);
  SDL_PauseAudioDevice(second, 0);
  SDL_PauseAudio(0);
  while (SDL_GetQueuedAudioSize(second)) continue;
  wait_ms(50);
  SDL_Quit();
  assert(SDL_GetAudioStatus() == SDL_AUDIO_STOPPED);
  return 0;
}
