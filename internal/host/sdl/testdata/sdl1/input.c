/* Prints the events of a script. */
#include <SDL/SDL.h>

int main(void) {
  SDL_Event e;
  Uint8 *held = SDL_GetKeyState(NULL);
  SDL_Init(SDL_INIT_VIDEO);
  SDL_Flip(SDL_SetVideoMode(64, 48, 0, 0));
  SDL_EnableUNICODE(1);
  SDL_EnableKeyRepeat(200, 100);
  while (SDL_WaitEvent(&e) && e.type != SDL_QUIT) {
    SDL_keysym key = e.key.keysym;
    if (e.type == SDL_KEYDOWN) printf("down %s, character %x, modifiers %x\n", SDL_GetKeyName(key.sym), key.unicode, key.mod);
    if (e.type == SDL_KEYUP) printf("up %s, held %d %d\n", SDL_GetKeyName(key.sym), held[key.sym], held[SDLK_LSHIFT]);
    if (e.type == SDL_MOUSEMOTION) printf("move %d %d by %d %d\n", e.motion.x, e.motion.y, e.motion.xrel, e.motion.yrel);
    if (e.type == SDL_MOUSEBUTTONDOWN) printf("button %d at %d %d\n", e.button.button, e.button.x, e.button.y);
    if (e.type == SDL_ACTIVEEVENT && e.active.state == SDL_APPINPUTFOCUS) printf("focus %d\n", e.active.gain);
  }
}
