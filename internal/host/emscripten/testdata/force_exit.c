// A forced exit runs exit handlers and flushes output, but runs no pending callback.
#include <emscripten.h>

static void farewell(void) { printf(", exit handler"); }
static void late(void *arg) { puts("late"); }
static void quit(void *arg) { printf("quit"), emscripten_force_exit(0); }

int main(void) {
  atexit(farewell);
  emscripten_async_call(quit, NULL, 1);
  emscripten_async_call(late, NULL, 2);
  emscripten_sleep(10);
  return 1;
}
