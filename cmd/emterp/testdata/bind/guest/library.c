/* All that crosses in C. */
#include <emscripten.h>
#include <emterp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define API EMSCRIPTEN_KEEPALIVE

typedef enum { RED, GREEN = 5, BLUE = -1 } color;
typedef struct {
  float x, y;
} point;
struct meters {
  int16_t value;
};
struct record {
  char name[8];
  const char *note;
  color tint;
  point corners[2];
  uint8_t digest[3];
  int64_t big;
  unsigned low : 3;
  int middle : 9;
  bool flag : 1;
  struct {
    double weight;
  } inner;
};

API int add(int a, int b) { return a + b; }
API double mix(int8_t a, uint16_t b, uint32_t c, int64_t d, float e, bool f) { return a + b + (double)c + d + e + f; }
API uint64_t complement(uint64_t value) { return ~value; }
API color next_color(color c) { return c == RED ? GREEN : BLUE; }

API point midpoint(point a, point b) { return (point){(a.x + b.x) / 2, (a.y + b.y) / 2}; }
API bool shift(point *p, float by) { return p && (p->x += by, true); }
API struct meters negate(struct meters m) { return (struct meters){-m.value}; }
API struct record revise(struct record r) {
  r.name[0] = 'X', r.note = "revised", r.corners[1].y += 1, r.digest[2]++, r.big *= 2, r.low++, r.middle = -r.middle, r.flag ^= 1, r.inner.weight /= 2;
  return r;
}
API int divide(int a, int b, int *remainder) { return *remainder = a % b, a / b; }

API size_t length(const char *text) { return text ? strlen(text) : (size_t)-1; }
API const char *echo(const char *text) { return text; }
API char *shout(const char *text) { return strcat(strcpy(malloc(strlen(text) + 2), text), "!"); }
API int count_zeros(const char *text, size_t len) {
  int zeros = 0;
  while (len--) zeros += !text[len];
  return zeros;
}

API double sum(const double *values, size_t count) {
  double total = 0;
  while (count--) total += values[count];
  return total;
}
API void accumulate(float *totals, const float *more, uint8_t n) {
  while (n--) totals[n] += more[n];
}
API void fill(void *data, size_t size, int byte) { memset(data, byte, size); }
API void identity(float matrix[2][2]) { matrix[0][0] = matrix[1][1] = 1; }
API int total_length(const char *const *words, int count) { return count ? strlen(*words) + total_length(words + 1, count - 1) : 0; }

struct stack {
  int depth, items[4];
};
API struct stack *stack_new(void) { return calloc(1, sizeof(struct stack)); }
API int stack_push(struct stack *s, int item) { return s->items[s->depth] = item, ++s->depth; }

/* It owns memory, and knows its own address. */
typedef struct buffer {
  char *text;
  struct buffer *self;
  int appended;
} buffer;
API bool buffer_append(buffer *b, const char *more, int header_size) {
  if (!b->self) b->self = b;
  size_t had = b->text ? strlen(b->text) : 0;
  strcpy((b->text = realloc(b->text, had + strlen(more) + 1)) + had, more);
  b->appended += header_size;
  return b->self == b;
}

typedef int (*order)(const point *a, const point *b);
API void sort(point *points, size_t count, order compare) { qsort(points, count, sizeof *points, (int (*)(const void *, const void *))compare); }

static int (*listener)(int);
API void listen_to(int (*handler)(int)) { listener = handler; }
API int fire(int event) { return listener(event); }

EMTERP_IMPORT(lookup) point lookup(const char *key, struct record *found, int *numbers, size_t count);
EMTERP_IMPORT(title) char *title(struct meters m);
API double consult(void) {
  struct record r = {.name = "old", .note = "same"};
  const char *note = r.note;
  int numbers[] = {1, 2, 3};
  point p = lookup("kéy", &r, numbers, 3);
  char *text = title((struct meters){-7});
  double total = p.x + p.y + r.big + numbers[2] + strlen(text) + (r.note == note ? 1000 : 0);
  free(text);
  return total;
}

/* It works on all its arguments between sleeps. */
API point walk(const char *route, int *steps, size_t count, int (*stride)(int)) {
  point at = {0, 0};
  for (size_t i = 0; i < count; i++) {
    emscripten_sleep(1);
    steps[i] = stride(steps[i]);
    *(route[i] == 'x' ? &at.x : &at.y) += steps[i];
  }
  return at;
}

API void say(const char *text) { printf("%s", text); }
API void quit(int status) { exit(status); }
API void crash(void) { __builtin_trap(); }
/* It is the same after any number of calls that leak nothing. */
API uintptr_t heap_probe(void) {
  void *volatile block = malloc(1 << 20);
  free(block);
  return (uintptr_t)block;
}
