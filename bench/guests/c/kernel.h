// Every kernel runs as: KERNEL ROUNDS [EVERY]. It prints a sum over its rounds, and sleeps after every EVERY of them.
#include <emscripten.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))

static KEEP uint32_t round_of_work(uint32_t seed);

static inline uint32_t next_random(uint32_t *state) { return (*state = *state * 1664525 + 1013904223) >> 8; }

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 1, every = argc > 2 ? atoi(argv[2]) : 0;
  uint32_t sum = 0;
  for (int i = 1; i <= rounds; i++) {
    sum = sum * 31 + round_of_work(i);
    if (every && i % every == 0) emscripten_sleep(0);
  }
  printf("%u\n", sum);
}
