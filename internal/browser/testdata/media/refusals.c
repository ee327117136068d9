// Prints why each kind of file does not load, or that it does.
#include <SDL_image.h>
#include <SDL_mixer.h>
#include <SDL_ttf.h>

static void report(const void *loaded) { puts(loaded ? "loaded" : SDL_GetError()); }

int main(int argc, char **argv) {
  TTF_Init();
  Mix_OpenAudio(44100, AUDIO_S16, 2, 1024);
  report(IMG_Load(argv[1]));
  report(IMG_Load(argv[2]));
  report(TTF_OpenFont(argv[3], 12));
  report(Mix_LoadMUS(argv[4]));
}
