// Details outside graphics that change a game when they differ from the real SDL.
#include <SDL.h>

static void counted_subsystems(void) {
  SDL_Window *window = SDL_CreateWindow("", 0, 0, 8, 8, 0);
  SDL_InitSubSystem(SDL_INIT_VIDEO);
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
  printf("window after a balanced start and quit: %d\n", SDL_GetWindowSurface(window) != NULL);
  SDL_SetWindowMinimumSize(window, 20, 10);
  SDL_SetWindowMaximumSize(window, 30, 30);
  SDL_SetWindowSize(window, 5, 50);
  int w, h;
  SDL_GetWindowSize(window, &w, &h);
  printf("size within its limits: %dx%d\n", w, h);
  SDL_SetWindowData(window, "size", &w);
  printf("data: %d %d\n", SDL_GetWindowData(window, "size") == &w, SDL_GetWindowData(window, "other") == NULL);
}

static void poll_loop_that_posts(void) {
  SDL_Event event;
  while (SDL_PollEvent(&event)) {}
  int turns = 0;
  SDL_PushEvent(&(SDL_Event){SDL_USEREVENT});
  while (SDL_PollEvent(&event) && ++turns < 1000) SDL_PushEvent(&event);
  printf("turns of a poll loop that posts an event: %d, and then type %x\n", turns, event.type);
}

static size_t read_dots(SDL_RWops *stream, void *data, size_t size, size_t count) {
  int *left = stream->hidden.unknown.data1;
  count = SDL_min(count, (size_t)SDL_min(*left, 700));
  *left -= count;
  memset(data, '.', count);
  return count;
}

static Sint64 unknown_size(SDL_RWops *stream) { return -1; }

static void streams(void) {
  printf("seek to 100 in 8 bytes: %d\n", (int)SDL_RWseek(SDL_RWFromConstMem("12345678", 8), 100, RW_SEEK_SET));
  int left = 5000;
  SDL_RWops *dots = SDL_AllocRW();
  *dots = (SDL_RWops){.size = unknown_size, .read = read_dots, .hidden.unknown.data1 = &left};
  printf("a stream of unknown size: %d\n", (int)strlen(SDL_LoadFile_RW(dots, NULL, 0)));
  SDL_RWops *file = SDL_RWFromFP(tmpfile(), SDL_TRUE);
  SDL_WriteBE32(file, 0x01020304);
  SDL_RWseek(file, 1, RW_SEEK_SET);
  printf("a file of %d bytes, ", (int)SDL_RWsize(file));
  printf("with %x inside\n", SDL_ReadLE16(file));
  SDL_RWclose(file);
}

static void print_message(void *arg, int category, SDL_LogPriority priority, const char *text) { printf("log %d %d [%s]\n", category, priority, text); }

static SDL_AssertState ignore(const SDL_AssertData *data, void *arg) {
  printf("assertion %s\n", data->condition);
  return SDL_ASSERTION_ALWAYS_IGNORE;
}

static void messages(void) {
  SDL_LogSetOutputFunction(print_message, NULL);
  SDL_Log("shown\n");
  SDL_LogDebug(SDL_LOG_CATEGORY_APPLICATION, "hidden");
  SDL_LogSetPriority(SDL_LOG_CATEGORY_CUSTOM + 1, SDL_LOG_PRIORITY_DEBUG);
  SDL_LogDebug(SDL_LOG_CATEGORY_CUSTOM, "hidden");
  SDL_LogDebug(SDL_LOG_CATEGORY_CUSTOM + 1, "shown");
  SDL_SetAssertionHandler(ignore, NULL);
  for (int i = 0; i < 3; i++) SDL_assert_always(i < 0);
  printf("failed %d times\n", SDL_GetAssertionReport()->trigger_count);
  SDL_SetClipboardText("copied");
  printf("clipboard: %d %s\n", SDL_HasClipboardText(), SDL_GetClipboardText());
}

int main(void) {
  SDL_Init(SDL_INIT_VIDEO);
  counted_subsystems();
  poll_loop_that_posts();
  streams();
  messages();
}
