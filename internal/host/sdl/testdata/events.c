// Prints each event with its time, until it is told to quit.
#include <SDL2/SDL.h>

static Uint32 ring(Uint32 interval, void *left) {
  SDL_PushEvent(&(SDL_Event){.user = {SDL_USEREVENT, .code = *(int *)left}});
  return --*(int *)left ? interval : 0;
}

int main(void) {
  SDL_Init(SDL_INIT_EVERYTHING);
  SDL_Renderer *renderer = SDL_CreateRenderer(SDL_CreateWindow("Events", 0, 0, 200, 100, 0), -1, SDL_RENDERER_PRESENTVSYNC);
  SDL_RenderSetLogicalSize(renderer, 100, 50);
  for (int i = 0; i < 3; i++) SDL_RenderPresent(renderer);
  printf("%d three frames\n", SDL_GetTicks());
  int rings = 2;
  SDL_AddTimer(10, ring, &rings);
  SDL_RemoveTimer(SDL_AddTimer(5, ring, NULL));
  SDL_Delay(30);
  printf("%d audio: %d\n", SDL_GetTicks(), SDL_OpenAudio(&(SDL_AudioSpec){44100}, NULL));
  for (SDL_Event e; SDL_WaitEvent(&e);) {
    printf("%d ", e.common.timestamp);
    switch (e.type) {
    case SDL_KEYDOWN: case SDL_KEYUP:
      printf("key %s state %d repeat %d mod %x held %d\n", SDL_GetKeyName(e.key.keysym.sym), e.key.state, e.key.repeat,
             e.key.keysym.mod, SDL_GetKeyboardState(NULL)[e.key.keysym.scancode]);
      break;
    case SDL_MOUSEBUTTONDOWN: case SDL_MOUSEBUTTONUP:
      printf("button %d state %d clicks %d at %d %d\n", e.button.button, e.button.state, e.button.clicks, e.button.x, e.button.y);
      break;
    case SDL_MOUSEMOTION: printf("move %d %d by %d %d\n", e.motion.x, e.motion.y, e.motion.xrel, e.motion.yrel); break;
    case SDL_MOUSEWHEEL: printf("wheel %d %d\n", e.wheel.x, e.wheel.y); break;
    case SDL_TEXTINPUT: printf("text %s\n", e.text.text); break;
    case SDL_WINDOWEVENT: printf("window %d\n", e.window.event); break;
    case SDL_USEREVENT: printf("ring %d\n", e.user.code); break;
    case SDL_QUIT: return puts("quit"), 0;
    }
  }
}
