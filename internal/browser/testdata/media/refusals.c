// Prints why each kind of file does not load, or that it does.
#include <SDL_image.h>
#include <SDL_mixer.h>
#include <SDL_ttf.h>

static void report(const void *loaded) { puts(loaded ? "loaded" : SDL_GetError()); }

int main(int argc, char **argv) {
  if (argc < 5) argv = (char *[]){"", "gamma.png", "color.jpg", "sloppy.ttf", "plain.mp3"};
  TTF_Init();
  Mix_OpenAudio(44100, AUDIO_S16, 2, 1024);
  report(IMG_Load(argv[1]));
  report(IMG_Load(argv[2]));
  TTF_Font *font = TTF_OpenFont(argv[3], 12);
  report(font ? TTF_RenderText_Solid(font, "x", (SDL_Color){0}) : NULL);
  report(Mix_LoadMUS(argv[4]));
}
