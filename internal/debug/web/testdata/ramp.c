// Plays four pieces for each line of input. The left samples count the frames, and the right ones are their negatives.
#include <SDL.h>

enum { PIECES = 4, FRAMES = 256 };

static Sint16 count;

static void fill(void *unused, Uint8 *bytes, int size) {
  Sint16 *samples = (Sint16 *)bytes;
  for (int i = 0; i < FRAMES; i++, count++) {
    samples[2 * i] = count;
    samples[2 * i + 1] = -count;
  }
  if (count % (PIECES * FRAMES) == 0) SDL_PauseAudio(1);
}

int main(void) {
  SDL_OpenAudio(&(SDL_AudioSpec){22050, AUDIO_S16, 2, .samples = FRAMES, .callback = fill}, NULL);
  for (char line[16]; fgets(line, sizeof line, stdin);) {
    SDL_PauseAudio(0);
    while (SDL_GetAudioStatus() == SDL_AUDIO_PLAYING) SDL_Delay(1);
  }
}
