// Keeps the events that it gets in a string, and waits for Escape in a function of its own.
#include <SDL.h>

char seen[200];
#define NOTE(...) snprintf(seen + strlen(seen), sizeof seen - strlen(seen), __VA_ARGS__)

static void await_escape(void) {
  for (SDL_Event e; SDL_WaitEvent(&e);) {
    if (e.type == SDL_KEYDOWN && e.key.keysym.sym == SDLK_ESCAPE) return;
    if (e.type == SDL_KEYDOWN) NOTE("key %x, ", e.key.keysym.sym);
    if (e.type == SDL_TEXTINPUT && *e.text.text != ' ') NOTE("text %s, ", e.text.text);
    if (e.type == SDL_MOUSEMOTION && e.motion.state && !strstr(seen, "drag")) NOTE("drag, ");
  }
}

int main(void) {
  SDL_Init(SDL_INIT_VIDEO);
  SDL_UpdateWindowSurface(SDL_CreateWindow("Keys", 0, 0, 320, 200, 0));
  SDL_StartTextInput();
  await_escape();
  __builtin_trap();
}
