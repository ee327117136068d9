// Uses the heap and libc's string functions hard, and right up to the ends of blocks.
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  unsigned sum = 0, random = 1;
  for (int length = 0; length < 40; length++)
    for (int skip = 0; skip < 4 && skip <= length; skip++) {
      char *text = malloc(length + 1), *copy = malloc(length + 1), *from = text + skip;
      memset(text, 'a', length);
      text[length] = 0;
      sum += strlen(from) + strnlen(from, 99) + !strchr(from, 'z') + !strrchr(from, 'z') + strcspn(from, "z") + strspn(from, "a");
      sum += !memchr(from, 'z', length - skip) + !strstr(from, "aaaaab") + strcmp(strcpy(copy + skip, from), from);
      sum += strlcpy(copy + skip, from, length + 1 - skip) + !memccpy(copy + skip, from, 0, 99);
      strncpy(copy + skip, from, length + 1 - skip);
      memmove(text, from, length + 1 - skip);
      sum += snprintf(copy, length + 1, "%s", text);
      free(strdup(text));
      memset(copy, 0, malloc_usable_size(copy));
      free(text);
      free(copy);
    }
  static char *blocks[64];
  static size_t sizes[64];
  for (int turn = 0; turn < 20000; turn++) {
    random = random * 1103515245 + 12345;
    unsigned i = random >> 26;
    size_t size = 1 + (random >> 8) % (turn % 50 ? 3000 : 200000);
    if (blocks[i])
      sum += blocks[i][0] + blocks[i][sizes[i] - 1];
    if (turn % 3) {
      free(blocks[i]);
      blocks[i] = turn % 7 ? calloc(size, 1) : memset(aligned_alloc(128, size), 0, size);
    } else {
      blocks[i] = realloc(blocks[i], size);
      sum += sizes[i] ? blocks[i][0] : 0;
    }
    blocks[i][0] = blocks[i][size - 1] = turn;
    sizes[i] = size;
  }
  printf("%u %d\n", sum, !malloc(-1) + !calloc(1 << 20, 1 << 20));
  return 0;
}
