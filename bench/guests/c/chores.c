// The kinds of work that a durable run must store. It runs as: KIND COUNT.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char block[1 << 16];

static void print_lines(int count, int reads_clock) {
  for (int i = 0; i < count; i++) {
    printf("line %d\n", reads_clock && time(NULL) == 0 ? 0 : i);
    fflush(stdout);
  }
}

int main(int argc, char **argv) {
  const char *kind = argv[1];
  int count = atoi(argv[2]);
  memset(block, 'x', sizeof block);
  if (!strcmp(kind, "blocks")) {
    for (int i = 0; i < count; i++) fwrite(block, 1, sizeof block, stdout);
  } else if (!strcmp(kind, "lines") || !strcmp(kind, "dated")) {
    print_lines(count, !strcmp(kind, "dated"));
  } else if (!strcmp(kind, "file")) {
    FILE *f = fopen("large", "w");
    for (int i = 0; i < 512; i++) fwrite(block, 1, sizeof block, f);
    fclose(f);
    print_lines(count, 1);
    unlink("large");
  } else {
    unsigned state = 1;
    for (long long i = 0; i < count * 1000000LL; i++) state = (state ^ state >> 7) * 1664525 + 1;
    printf("%u\n", state);
  }
}
