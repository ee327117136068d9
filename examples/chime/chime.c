// Rings eight notes of a scale, from the left speaker to the right.
#include <SDL.h>
#include <SDL_mixer.h>
#include <math.h>

enum { RATE = 44100, NOTES = 8 };

static Mix_Chunk *make_note(int semitone) {
  Sint16 *samples = malloc(RATE * 2 * sizeof *samples);
  double pitch = 440 * pow(2, semitone / 12.0);
  for (int frame = 0; frame < RATE; frame++) {
    double time = (double)frame / RATE;
    samples[2 * frame] = samples[2 * frame + 1] = 8000 * exp(-6 * time) * sin(2 * M_PI * pitch * time);
  }
  return Mix_QuickLoad_RAW((Uint8 *)samples, RATE * 2 * sizeof *samples);
}

int main(void) {
  if (Mix_OpenAudio(RATE, AUDIO_S16SYS, 2, 1024) < 0) {
    fprintf(stderr, "%s\n", Mix_GetError());
    return 1;
  }
  static const int scale[NOTES] = {0, 2, 4, 5, 7, 9, 11, 12};
  Mix_Chunk *notes[NOTES];
  for (int i = 0; i < NOTES; i++) notes[i] = make_note(scale[i]);

  puts("Press Enter to ring, or Ctrl-D to end.");
  int key;
  do {
    for (int i = 0; i < NOTES; i++) {
      int right = 255 * i / (NOTES - 1);
      Mix_PlayChannel(i, notes[i], 0);
      Mix_SetPanning(i, 255 - right, right);
      SDL_Delay(200);
    }
    while (Mix_Playing(-1)) SDL_Delay(50);
    key = getchar();
  } while (key != EOF);
}
