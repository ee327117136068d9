// A forced exit flushes output, and runs neither pending callbacks nor exit handlers.
#include <emscripten.h>

static void never(void) { puts("exit handler"); }
static void late(void *arg) { puts("late"); }
static void quit(void *arg) { printf("quit"), emscripten_force_exit(0); }

int main(void) {
  atexit(never);
  emscripten_async_call(quit, NULL, 1);
  emscripten_async_call(late, NULL, 2);
  emscripten_sleep(10);
  return 1;
}
