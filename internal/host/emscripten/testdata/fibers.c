// Two fibers keep arrays on their own stacks, sleep, and hand over to each other. One is then started afresh.
#include <emscripten/fiber.h>

static emscripten_fiber_t home, fibers[2];
static char stacks[2][1 << 16], unused[16];

static void count(void *arg) {
  int me = (emscripten_fiber_t *)arg - fibers;
  for (volatile int turns[1] = {0};; turns[0]++) {
    emscripten_sleep(1);
    printf("fiber %d turn %d\n", me, turns[0]);
    emscripten_fiber_swap(&fibers[me], me == 0 ? &fibers[1] : &home);
  }
}

static void start(int i) { emscripten_fiber_init(&fibers[i], count, &fibers[i], stacks[i], sizeof stacks[i], unused, sizeof unused); }

int main(void) {
  emscripten_fiber_init_from_current_context(&home, unused, sizeof unused);
  start(0);
  start(1);
  for (int round = 0; round < 3; round++) {
    if (round == 2) start(0);
    emscripten_fiber_swap(&home, &fibers[0]);
  }
  puts("home");
}
