// Callbacks run during sleeps and after main, may sleep themselves, and precede the exit handlers.
#include <emscripten.h>

static double start;
static void say(void *text) { printf("%s at %.0f\n", (char *)text, emscripten_get_now() - start); }
static void farewell(void) { say("exit handler"); }

static void slow(void *text) {
  char mine[64];
  snprintf(mine, sizeof mine, "%s", (char *)text);
  emscripten_sleep(100);
  say(mine);
}

int main(void) {
  char mine[64] = "main";
  start = emscripten_get_now();
  atexit(farewell);
  emscripten_async_call(say, "after main", 500);
  emscripten_async_call(say, "frame", -1);
  emscripten_async_call(slow, "slow", 20);
  emscripten_async_call(say, "at once", 0);
  say("scheduled");
  emscripten_sleep_with_yield(30);
  say(mine);
}
