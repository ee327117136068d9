// A library without main, for library.test.mjs.
#include <ctype.h>
#include <emscripten.h>
#include <stdint.h>
#include <string.h>

EMTERP_IMPORT(look_up) int look_up(const char *key);
EMTERP_IMPORT(report) void report(int n);

static int total;

__attribute__((constructor)) static void begin(void) { total += 100; }

EMSCRIPTEN_KEEPALIVE int add_slowly(int n) {
  emscripten_sleep(n);
  return total += n;
}

EMSCRIPTEN_KEEPALIVE int64_t square(int64_t n) { return n * n; }
EMSCRIPTEN_KEEPALIVE int ask(const char *key) { return look_up(key) + 1; }
EMSCRIPTEN_KEEPALIVE void greet(const char *name) { printf("hello, %s", name); }

EMSCRIPTEN_KEEPALIVE char *shout(const char *text) {
  char *loud = strdup(text);
  for (char *c = loud; *c; c++) *c = toupper(*c);
  return loud;
}

EMSCRIPTEN_KEEPALIVE void scale(float *values, int count, float factor) {
  emscripten_sleep(1);
  for (int i = 0; i < count; i++) values[i] *= factor;
}

EMSCRIPTEN_KEEPALIVE void count_to(int last) {
  for (int i = 1; i <= last; i++) {
    report(i);
    emscripten_sleep(10);
  }
  exit(last);
}

static void remind(void *n) { report((intptr_t)n); }
EMSCRIPTEN_KEEPALIVE void remind_later(int n) { emscripten_async_call(remind, (void *)(intptr_t)n, 5); }

__EMTERP_BUILTIN(futex_wait) int futex_wait(const void *address, int64_t expected, int64_t timeout, int size);
EMSCRIPTEN_KEEPALIVE int wait64(int64_t value, int64_t expected) { return futex_wait(&value, expected, 1, sizeof value); }

__attribute__((noinline)) void give_way(void) { __builtin_trap(); }
static void (*volatile failing)(void) = give_way;
EMSCRIPTEN_KEEPALIVE void crash(void) { failing(); }
