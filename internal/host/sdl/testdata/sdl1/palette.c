/* Shows two pixels of an 8-bit screen through its palettes, and then one in each other depth. */
#include <SDL/SDL.h>

int main(void) {
  SDL_Color red = {255, 0, 0}, blue = {0, 0, 255};
  SDL_Rect left = {0, 0, 1, 1};
  SDL_Surface *screen = SDL_SetVideoMode(2, 1, 8, SDL_HWPALETTE);
  SDL_SetColors(screen, &red, 7, 1);
  SDL_FillRect(screen, NULL, SDL_MapRGB(screen->format, 255, 0, 0));
  SDL_UpdateRects(screen, 1, &left);
  SDL_SetPalette(screen, SDL_PHYSPAL, &blue, 7, 1);
  printf("red is still %d\n", SDL_MapRGB(screen->format, 255, 0, 0));
  for (int bits = 16; bits <= 32; bits += 8) {
    screen = SDL_SetVideoMode(2, 1, bits, SDL_DOUBLEBUF);
    SDL_FillRect(screen, &left, SDL_MapRGB(screen->format, 255, 255, 0));
    SDL_Flip(screen);
  }
}
