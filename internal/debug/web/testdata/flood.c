// Presents frames and prints as fast as it can. Each frame's colour is its number.
#include <SDL.h>

int main(void) {
  SDL_Window *window = SDL_CreateWindow("Flood", 0, 0, 320, 200, 0);
  for (int frame = 1;; frame++) {
    SDL_FillRect(SDL_GetWindowSurface(window), NULL, frame);
    SDL_UpdateWindowSurface(window);
    printf("%999d\n", frame);
  }
}
