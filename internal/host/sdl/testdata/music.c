// Plays a file of music to its end, from a place in seconds.
#include <SDL.h>
#include <SDL_mixer.h>

int main(int argc, char **argv) {
  Mix_OpenAudio(44100, AUDIO_S16, 2, 1024);
  Mix_Music *music = Mix_LoadMUS(argv[1]);
  Mix_FadeInMusicPos(music, atoi(argv[3]), 0, atof(argv[2]));
  printf("%s, loop from %g\n", Mix_GetMusicTitle(NULL), Mix_GetMusicLoopStartTime(music));
  while (Mix_PlayingMusic()) SDL_Delay(300);
  return 0;
}
