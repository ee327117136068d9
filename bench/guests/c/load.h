// Every load runs as: PROGRAM KIND COUNT. Where it holds the most, it prints a line and sleeps, so that it can be saved there.
#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))
#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))
#define OFFER(kind) \
  if (!strcmp(argv[1], #kind)) return kind(atoi(argv[2])), 0

static void peak(void) {
  puts("peak");
  fflush(stdout);
  emscripten_sleep(0);
}
