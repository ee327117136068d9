#include "check.h"
#include <stdlib.h>
#include <string.h>

typedef void (*visitor)(void *item, void *context);
void each(void **items, visitor visit);

static int total;
static void count(const char *word) { total++; }
static int measure(const char *word) { return total += strlen(word); }
static int finish(void) { return puts("ok"); }

int main(void) {
  void *words[] = {strdup("north"), strdup("east"), NULL};
  visitor volatile same = (visitor)count;
  each(words, (visitor)count);
  each(words, (visitor)measure);
  each(words, (visitor)free);
  CHECK(total == 11);
  CHECK((void (*)(const char *))same == count);
  atexit((void (*)(void))finish);
}
