/* Mixes every way of leaving a frame: sleeps, callbacks, coroutines and longjmp, under loops, recursion and
   calls through pointers. What it prints depends on no clock. */
#include <emscripten.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))
enum { WORKERS = 24 };

typedef struct {
  unsigned seed;
  unsigned long long sum;
  jmp_buf *handler;
  int yields;
} Walk;

static unsigned pending, late;
static Walk *sorting;
static unsigned descend(Walk *w, int depth);

static unsigned next(Walk *w) { return (w->seed = w->seed * 1664525 + 1013904223) >> 16; }

NOINLINE static unsigned wait(Walk *w, int depth) {
  double kept = next(w) * 0.5;
  if (w->yields && next(w) % 2) emscripten_yield();
  else if (w->yields) emscripten_sleep(1);
  else usleep(1000);
  return kept + descend(w, depth);
}

NOINLINE static unsigned throw(Walk *w, int depth) {
  if (next(w) % 2) longjmp(*w->handler, 1 + depth);
  return descend(w, depth);
}

NOINLINE static unsigned attempt(Walk *w, int depth) {
  jmp_buf here, *outer = w->handler;
  volatile unsigned total = 0;
  for (volatile int i = 0; i < 3; i++) {
    int code = setjmp(here);
    w->handler = &here;
    total = total * 3 + (code ? code : descend(w, depth - i));
  }
  w->handler = outer;
  return total;
}

NOINLINE static unsigned churn(Walk *w, int depth) {
  unsigned long long wide = w->seed;
  for (unsigned i = next(w) % 3; i; i--) {
    for (unsigned j = next(w) % 400; j; j--) wide = wide * 31 ^ j;
    wide += descend(w, depth - 1);
  }
  return wide ^ wide >> 32;
}

static int compare(const void *a, const void *b) {
  Walk *w = sorting;
  w->sum += descend(w, 1);
  sorting = w;
  return *(const int *)a - *(const int *)b;
}

NOINLINE static unsigned sort(Walk *w, int depth) {
  int items[4];
  for (int i = 0; i < 4; i++) items[i] = next(w);
  sorting = w;
  qsort(items, 4, sizeof *items, compare);
  return items[1] + descend(w, depth);
}

NOINLINE static unsigned dive(Walk *w, int levels, int depth) {
  volatile char frame[40];
  memset((char *)frame, levels, 1 + levels % 40);
  return (levels ? dive(w, levels - 1, depth) : descend(w, depth)) * 5 + frame[levels % 40];
}

NOINLINE static unsigned deep(Walk *w, int depth) { return dive(w, next(w) % 40, depth); }

NOINLINE static unsigned descend(Walk *w, int depth) {
  static unsigned (*const steps[])(Walk *, int) = {wait, wait, throw, attempt, churn, deep, sort};
  return depth <= 0 ? next(w) : 1 + steps[next(w) % (depth > 1 ? 7 : 3)](w, depth - 1);
}

static void callback(void *seed) {
  Walk w = {(unsigned long)seed};
  unsigned result = attempt(&w, 4);
  late += result + w.sum, pending--;
}

static void work(void *walk) {
  Walk *w = walk;
  for (int round = 0; round < 2; round++) {
    unsigned result = attempt(w, 6);
    w->sum = w->sum * 7 + result, pending++;
    emscripten_async_call(callback, (void *)(unsigned long)next(w), 0);
  }
}

int main(void) {
  static Walk walks[WORKERS];
  emscripten_coroutine workers[WORKERS];
  for (int i = 0; i < WORKERS; i++) {
    walks[i] = (Walk){.seed = i, .yields = 1};
    workers[i] = emscripten_coroutine_create(work, &walks[i], 0);
  }
  for (int left = WORKERS; left;)
    for (int i = 0; i < WORKERS; i++)
      if (workers[i] && !emscripten_coroutine_next(workers[i])) workers[i] = 0, left--;
  while (pending) emscripten_sleep(1);
  unsigned long long sum = 0;
  for (int i = 0; i < WORKERS; i++) sum = sum * 33 + walks[i].sum;
  printf("%llx %x\n", sum, late);
}
