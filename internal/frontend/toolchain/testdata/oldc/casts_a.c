#include "check.h"
#include <stdlib.h>
#include <string.h>

typedef void (*visitor)(void *item, void *context);
void each(void **items, visitor visit);

static int total;
static void count(const char *word) { total++; }
static int measure(const char *word) { return total += strlen(word); }
static void tick(void) { total += 100; }
#define VISITOR(function) ((visitor)(function))
static int finish(void) { return puts("ok"); }

int main(void) {
  void *words[] = {strdup("north"), strdup("east"), NULL};
  visitor volatile same = (visitor)count;
  each(words, (visitor)count);
  each(words, (visitor)measure);
  each(words, VISITOR(tick));
  CHECK(total == 211);
  CHECK((void (*)(const char *))same == count);
  each(words, (visitor)free);
  atexit((void (*)(void))finish);
}
