// Draws numbers from the host, and prints each, appends it to a file, and keeps the latest in a file that it renames
// into place and in one that it updates. At the end it prints their sum. It runs as: ROUNDS.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void put(const char *path, const char *mode, int round, unsigned value) {
  FILE *f = fopen(path, mode);
  if (!f || fprintf(f, "%d %010u\n", round, value) < 0 || fclose(f)) abort();
}

int main(int argc, char **argv) {
  unsigned sum = 0;
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (int round = 0; round < atoi(argv[1]); round++) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    unsigned value = arc4random() ^ now.tv_nsec;
    sum += value;
    put("/data/all", "a", round, value);
    printf("%d %010u\n", round, value);
    put("/data/next", "w", round, value);
    if (rename("/data/next", "/data/last")) abort();
    put("/data/updated", round ? "r+" : "w", round, value);
    printf("round %d is done\n", round);
    if (round % 16 == 15) usleep(11000);
  }
  printf("sum %u\n", sum);
  return 3;
}
