// Prints what a game controller does, under a cursor in the shape of a hand.
#include <SDL.h>

int main(void) {
  SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER);
  SDL_SetCursor(SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_HAND));
  SDL_UpdateWindowSurface(SDL_CreateWindow("Pad", 0, 0, 64, 64, 0));
  puts("ready");
  for (SDL_Event e; !fflush(stdout) && SDL_WaitEvent(&e);) {
    switch (e.type) {
    case SDL_CONTROLLERDEVICEADDED: printf("attached %s\n", SDL_GameControllerName(SDL_GameControllerOpen(e.cdevice.which))); break;
    case SDL_CONTROLLERDEVICEREMOVED: puts("detached"); break;
    case SDL_CONTROLLERAXISMOTION: printf("%s %d\n", SDL_GameControllerGetStringForAxis(e.caxis.axis), e.caxis.value); break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: printf("%s %d\n", SDL_GameControllerGetStringForButton(e.cbutton.button), e.cbutton.state); break;
    }
  }
}
