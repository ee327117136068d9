// Coroutines nest, sleep, and free everything when they finish.
#include <emscripten.h>

static void squares(void *out) {
  for (int n = 1; n <= 3; n++) {
    *(int *)out = n * n;
    emscripten_yield();
  }
}

static void sums(void *out) {
  int square;
  emscripten_coroutine inner = emscripten_coroutine_create(squares, &square, 0);
  while (emscripten_coroutine_next(inner)) {
    emscripten_sleep(0);
    *(int *)out += square;
    emscripten_yield();
  }
}

static void once(void *count) { ++*(int *)count; }

int main(void) {
  int sum = 0, count = 0;
  emscripten_coroutine outer = emscripten_coroutine_create(sums, &sum, 4096);
  while (emscripten_coroutine_next(outer)) printf("%d\n", sum);
  for (int i = 0; i < 100000; i++) emscripten_coroutine_next(emscripten_coroutine_create(once, &count, 0));
  printf("%d\n", count);
}
