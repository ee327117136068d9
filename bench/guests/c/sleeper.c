// Fills MEGABYTES of memory with data that compresses about threefold, and then sleeps for ever at a
// call depth of DEPTH. It runs as: DEPTH MEGABYTES [RESERVED_MEGABYTES].
#include <emscripten.h>
#include <stdlib.h>

static volatile int forever = 1;
static void *volatile kept;

static __attribute__((noinline)) int descend(int depth) {
  if (depth > 1) return descend(depth - 1) ^ forever;
  while (forever) emscripten_sleep(0);
  return 0;
}

int main(int argc, char **argv) {
  size_t count = (size_t)atoi(argv[2]) << 18;
  unsigned *words = kept = malloc(count * 4), state = 1;
  for (size_t i = 0; i < count; i++) words[i] = (state = state * 1664525 + 1013904223) >> 26 | i << 16 & 0x30000;
  if (argc > 3) __builtin_wasm_memory_grow(0, atoi(argv[3]) * 16);
  return descend(atoi(argv[1]));
}
