// Does all that a replay must not do twice: it reads, sleeps, writes, and is called back.
#include <emscripten.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int *numbers, count, ticks;
static struct timespec when;
static unsigned luck;
static jmp_buf done;

static void keep(FILE *file, int number) {
  fprintf(file, "%d\n", number);
  fflush(file);
}

static int compare(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

static void tick(void *unused) {
  ticks++;
}

static int next(void) {
  int number;
  if (scanf("%d", &number) != 1)
    longjmp(done, 1);
  return number;
}

int main(void) {
  FILE *log = fopen("/host/log", "a");
  FILE *scratch = fopen("scratch", "w");
  static int sum;
  while (!setjmp(done)) {
    int number = next();
    keep(log, number);
    keep(scratch, number);
    numbers = realloc(numbers, ++count * sizeof *numbers);
    numbers[count - 1] = number;
    printf("%d ", sum += number);
    usleep(1000);
    clock_gettime(CLOCK_MONOTONIC, &when);
    getentropy(&luck, sizeof luck);
    if (number == 1)
      emscripten_async_call(tick, NULL, 0);
    emscripten_sleep(1);
    free(malloc(100000 * count));
  }
  qsort(numbers, count, sizeof *numbers, compare);
  printf("\nsorted %d %d, kept %ld, ticks %d\n", numbers[0], numbers[count - 1], ftell(scratch), ticks);
  return 0;
}
