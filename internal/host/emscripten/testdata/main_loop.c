// main leaves a loop behind, so no exit handler runs. The tick that sleeps and cancels is the last.
#include <emscripten.h>

static void never(void) { puts("exit handler"); }
static void resume(void *arg) { puts("resume"), emscripten_resume_main_loop(); }

static void tick(void *arg) {
  int n = ++*(int *)arg;
  printf("tick %d\n", n);
  if (n == 1) emscripten_pause_main_loop(), emscripten_async_call(resume, NULL, 1000);
  if (n == 3) emscripten_sleep(1000), emscripten_cancel_main_loop(), printf("cancelled");
}

int main(void) {
  static int ticks;
  atexit(never);
  emscripten_set_main_loop_arg(tick, &ticks, 30, 0);
  emscripten_sleep(100);
  puts("main returns");
}
