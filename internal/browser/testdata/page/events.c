// Prints its events, plays a tone, and presents frames without ever waiting.
#include <SDL.h>

static void tone(void *unused, Uint8 *samples, int size) {
  for (int i = 0; i < size / 2; i++) ((Sint16 *)samples)[i] = i & 16 ? 3000 : -3000;
}

int main(void) {
  SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO | SDL_INIT_GAMECONTROLLER);
  SDL_Window *window = SDL_CreateWindow("Events", 0, 0, 100, 50, 0);
  SDL_Surface *surface = SDL_GetWindowSurface(window);
  SDL_FillRect(surface, NULL, SDL_MapRGB(surface->format, 200, 100, 50));
  SDL_OpenAudio(&(SDL_AudioSpec){.freq = 22050, .format = AUDIO_S16, .channels = 1, .samples = 512, .callback = tone}, NULL);
  SDL_PauseAudio(0);
  for (;; SDL_UpdateWindowSurface(window)) {
    for (SDL_Event e; SDL_PollEvent(&e);) {
      switch (e.type) {
      case SDL_KEYDOWN:
        printf("key %s\n", SDL_GetKeyName(e.key.keysym.sym));
        if (e.key.keysym.sym == SDLK_r) SDL_SetRelativeMouseMode(SDL_TRUE);
        if (e.key.keysym.sym == SDLK_c) SDL_SetCursor(SDL_CreateColorCursor(surface, 3, 4));
        break;
      case SDL_TEXTINPUT: printf("text %s\n", e.text.text); break;
      case SDL_MOUSEBUTTONDOWN: printf("button %d at %d,%d\n", e.button.button, e.button.x, e.button.y); break;
      case SDL_CONTROLLERDEVICEADDED: puts(SDL_GameControllerOpen(e.cdevice.which) ? "pad attached" : SDL_GetError()); break;
      case SDL_CONTROLLERBUTTONDOWN: printf("pad %s\n", SDL_GameControllerGetStringForButton(e.cbutton.button)); break;
      }
    }
  }
}
