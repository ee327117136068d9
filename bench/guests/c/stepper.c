// Fills MEGABYTES of memory with data that compresses about threefold, and then changes KILOBYTES of it, in scattered
// pages, between one sleep and the next. It runs as: MEGABYTES KILOBYTES.
#include <emscripten.h>
#include <stdlib.h>

enum { PAGE_WORDS = 1024 };
static unsigned *volatile words, state = 1;

static void fill(size_t page) {
  unsigned *at = words + page * PAGE_WORDS, next = state;
  for (size_t i = 0; i < PAGE_WORDS; i++) at[i] = (next = next * 1664525 + 1013904223) >> 26 | i << 16 & 0x30000;
  state = next;
}

int main(int argc, char **argv) {
  size_t pages = (size_t)atoi(argv[1]) << 8, changed = atoi(argv[2]) / 4, page = 0;
  words = aligned_alloc(4096, pages << 12);
  for (size_t i = 0; i < pages; i++) fill(i);
  for (;;) {
    emscripten_sleep(0);
    for (size_t i = 0; i < changed; i++) fill(page = (page + 97) % pages);
  }
}
