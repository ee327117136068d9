/* What old programs rely on, apart from pixels. */
#include <SDL/SDL.h>

static void drain(const char *title) {
  SDL_Event event;
  printf("%s:", title);
  while (SDL_PollEvent(&event)) printf(" %d", event.type);
  printf("\n");
}

static void push(Uint8 type) {
  SDL_Event event = {type};
  SDL_PushEvent(&event);
}

static int drop_motion(const SDL_Event *event) { return event->type != SDL_MOUSEMOTION; }

static void events(void) {
  SDL_Event found[4];
  int x, y, room = 0;
  SDL_SetEventFilter(NULL);
  push(SDL_USEREVENT);
  push(SDL_KEYUP);
  push(SDL_QUIT);
  push(SDL_USEREVENT + 1);
  printf("quit %d\n", SDL_QuitRequested());
  printf("peek %d\n", SDL_PeepEvents(found, 4, SDL_PEEKEVENT, SDL_QUITMASK | SDL_KEYEVENTMASK));
  printf("get %d\n", SDL_PeepEvents(found, 1, SDL_GETEVENT, SDL_QUITMASK | SDL_KEYEVENTMASK));
  printf("look %d\n", SDL_PollEvent(NULL));
  drain("left");
  SDL_WarpMouse(5, 6);
  drain("warped");
  SDL_SetEventFilter(drop_motion);
  SDL_WarpMouse(7, 8);
  drain("filtered");
  SDL_GetMouseState(&x, &y);
  printf("mouse %d %d\n", x, y);
  push(SDL_USEREVENT);
  printf("was %d\n", SDL_EventState(SDL_KEYUP, SDL_IGNORE));
  printf("is %d\n", SDL_EventState(SDL_KEYUP, SDL_QUERY));
  drain("discarded");
  while (SDL_PushEvent(found) == 0) room++;
  printf("room %d\n", room);
  SDL_SetEventFilter(NULL);
}

static Uint32 tick(Uint32 interval, void *arg) {
  printf("interval %d\n", interval);
  if (interval == 20) return 21;
  push(SDL_USEREVENT);
  return 0;
}

static Uint32 old_tick(Uint32 interval) { return tick(interval, NULL); }

static void timers(void) {
  SDL_Event event;
  SDL_AddTimer(11, tick, NULL);
  printf("woken %d\n", SDL_WaitEvent(&event) && event.type == SDL_USEREVENT);
  SDL_SetTimer(10, old_tick);
  printf("woken %d\n", SDL_WaitEvent(&event) && event.type == SDL_USEREVENT);
}

static int read_sevens(SDL_RWops *stream, void *data, int size, int count) {
  memset(data, 7, size * count);
  return count;
}

static void streams(void) {
  char data[6] = "abcde", got[8] = "";
  SDL_RWops *own = SDL_AllocRW(), *memory = SDL_RWFromMem(data, 5);
  own->read = read_sevens;
  printf("own %x\n", SDL_ReadLE32(own));
  SDL_FreeRW(own);
  printf("read %d\n", SDL_RWread(memory, got, 2, 4));
  printf("at %d after %s\n", SDL_RWtell(memory), got);
  printf("seek %d\n", SDL_RWseek(memory, -9, RW_SEEK_END));
  SDL_WriteBE16(memory, 0x4142);
  printf("wrote %d\n", SDL_RWwrite(memory, "wxyz", 2, 2));
  printf("closed %d with %s\n", SDL_RWclose(memory), data);
  printf("missing %d: %s\n", !SDL_LoadBMP("missing.bmp"), SDL_GetError());
}

static int y1 = 2; /* <math.h> has this name */

static int answer(void *arg) { return *(int *)arg * y1; }

int main(void) {
  char *title;
  int half = 21, status;
  SDL_Surface *screen;
  SDL_Init(SDL_INIT_VIDEO | SDL_INIT_TIMER);
  SDL_InitSubSystem(SDL_INIT_TIMER | SDL_INIT_CDROM);
  printf("started %x, version %d\n", SDL_WasInit(0), SDL_Linked_Version()->patch);
  printf("before a mode %d\n", !SDL_GetVideoSurface());
  printf("OpenGL %d\n", !SDL_SetVideoMode(32, 24, 0, SDL_OPENGL));
  printf("any size %d\n", SDL_ListModes(NULL, 0) == (SDL_Rect **)-1);
  screen = SDL_SetVideoMode(32, 24, 16, SDL_SWSURFACE);
  SDL_FreeSurface(screen);
  printf("screen %d %d %d\n", screen->pitch, SDL_GetVideoInfo()->current_w, screen == SDL_GetVideoSurface());
  SDL_LockSurface(screen);
  printf("locked %d\n", SDL_BlitSurface(screen, NULL, screen, NULL));
  SDL_UnlockSurface(screen);
  SDL_WM_SetCaption("title", NULL);
  SDL_WM_GetCaption(&title, NULL);
  printf("%s, cursor %d\n", title, SDL_ShowCursor(SDL_DISABLE));
  printf("cursor %d\n", SDL_ShowCursor(SDL_QUERY));
  for (int key = 0; key < SDLK_LAST; key++) printf("%s,", SDL_GetKeyName(key));
  events();
  timers();
  streams();
  SDL_WaitThread(SDL_CreateThread(answer, &half), &status);
  printf("thread %d\n", status);
  SDL_QuitSubSystem(SDL_INIT_TIMER);
  printf("started %x\n", SDL_WasInit(0));
  SDL_Quit();
}
