// Without prototypes, no cast is needed to mix signatures.
#include "check.h"
#include <stdlib.h>

static int total;
static compare() { total += 100; return 0; }
static none() { return 1; }
static two(a, b) { return a + b; }
static void quiet(a) { total += a; }

static struct { int (*run)(); } volatile commands[] = {none, two, quiet};

main() {
  CHECK(commands[0].run(3, 4) == 1);
  CHECK(commands[1].run(3, 4) == 7);
  commands[2].run(3, 4);
  char pair[2] = "";
  qsort(pair, 2, 1, compare);
  CHECK(total == 103);
  puts("ok");
}
