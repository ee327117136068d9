// Prints what a game controller does. The cursor is a hand until it is detached, and then a picture.
#include <SDL.h>

int main(void) {
  SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER);
  SDL_SetCursor(SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_HAND));
  SDL_Window *window = SDL_CreateWindow("Pad", 0, 0, 64, 64, 0);
  SDL_UpdateWindowSurface(window);
  puts("ready");
  for (SDL_Event e; !fflush(stdout) && SDL_WaitEvent(&e);) {
    switch (e.type) {
    case SDL_CONTROLLERDEVICEADDED: printf("attached %s\n", SDL_GameControllerName(SDL_GameControllerOpen(e.cdevice.which))); break;
    case SDL_CONTROLLERDEVICEREMOVED:
      puts("detached");
      SDL_SetCursor(SDL_CreateColorCursor(SDL_GetWindowSurface(window), 3, 4));
      SDL_UpdateWindowSurface(window);
      break;
    case SDL_CONTROLLERAXISMOTION: printf("%s %d\n", SDL_GameControllerGetStringForAxis(e.caxis.axis), e.caxis.value); break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: printf("%s %d\n", SDL_GameControllerGetStringForButton(e.cbutton.button), e.cbutton.state); break;
    }
  }
}
