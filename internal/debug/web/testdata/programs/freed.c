// Uses a block after freeing it, and frees it again.
#include <stdlib.h>

int main(void) {
  int *block = malloc(sizeof *block);
  free(block);
  *block = 1;
  free(block);
  return -1;
}
