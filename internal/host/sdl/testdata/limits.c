// Takes SDL to each of its limits, and one step past it.
#include <SDL.h>
#include <assert.h>

#define REFUSED(failed, why) (SDL_ClearError(), assert(failed), assert(strstr(SDL_GetError(), why)))

static Uint32 tick(Uint32 interval, void *arg) { return 0; }
static int watch(void *arg, SDL_Event *event) { return 1; }
static int push(void) { return SDL_PushEvent(&(SDL_Event){SDL_USEREVENT}); }
static int queued(void) { return SDL_PeepEvents(NULL, 0, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT); }

int main(void) {
  SDL_Init(SDL_INIT_EVERYTHING);
  for (int tall = 0; tall < 2; tall++) {
#define SIDES(n) tall ? 1 : n, tall ? n : 1
    REFUSED(!SDL_CreateWindow("", 0, 0, SIDES(4097), 0), "limited to 4096");
    SDL_Window *window = SDL_CreateWindow("", 0, 0, SIDES(4096), 0);
    assert(window);
    REFUSED(!SDL_CreateWindow("", 0, 0, 1, 1, 0), "Only one window");
    SDL_Renderer *r = SDL_CreateRenderer(window, -1, 0);
    assert(SDL_CreateRGBSurface(0, SIDES(16384), 32, 0, 0, 0, 0));
    REFUSED(!SDL_CreateRGBSurface(0, SIDES(16385), 32, 0, 0, 0, 0), "limited to 16384");
    assert(SDL_CreateTexture(r, SDL_PIXELFORMAT_ARGB8888, 0, SIDES(16384)));
    REFUSED(!SDL_CreateTexture(r, SDL_PIXELFORMAT_ARGB8888, 0, SIDES(16385)), "limited to 16384");
    SDL_DestroyWindow(window);
  }

  SDL_Surface *target = SDL_CreateRGBSurface(0, 1, 1, 32, 0, 0, 0, 0);
  SDL_Renderer *renderer;
  for (int i = 0; i < 16; i++) assert(renderer = SDL_CreateSoftwareRenderer(target));
  REFUSED(!SDL_CreateSoftwareRenderer(target), "renderers");
  SDL_DestroyRenderer(renderer);
  assert(SDL_CreateSoftwareRenderer(target));

  SDL_TimerID timer;
  for (int i = 0; i < 256; i++) assert(timer = SDL_AddTimer(60000, tick, NULL));
  REFUSED(!SDL_AddTimer(60000, tick, NULL), "Too many timers");
  SDL_RemoveTimer(timer);
  assert(SDL_AddTimer(60000, tick, NULL));

  SDL_ClearError();
  for (int i = 0; i < 64; i++) SDL_AddEventWatch(watch, NULL);
  assert(!*SDL_GetError());
  REFUSED((SDL_AddEventWatch(watch, NULL), 1), "limited to 64");

  SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
  for (int i = 0; i < 2048; i++) assert(push() == 1);
  REFUSED(push() < 0, "full");
  SDL_FlushEvent(SDL_USEREVENT);

  // The script turns the wheel by 1, 2, ... 2000.
  for (int i = 0; i < 2001; i++) SDL_Delay(1), SDL_PumpEvents();
  int count = queued();
  SDL_Event oldest;
  SDL_PollEvent(&oldest);
  printf("%d events from %d on\n", count, oldest.wheel.y);
}
