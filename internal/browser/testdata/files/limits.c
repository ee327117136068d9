// Fills the room for files, and asks for one byte more.
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
  int large = open("large", O_CREAT | O_WRONLY, 0600), small = open("small", O_CREAT | O_WRONLY, 0600);
  assert(ftruncate(large, (1 << 30) + 1) && errno == ENOSPC);
  assert(!ftruncate(large, (1 << 30) - 1) && write(small, "x", 1) == 1);
  assert(write(small, "x", 1) < 0 && errno == ENOSPC);
  assert(!unlink("large") && !close(large) && write(small, "x", 1) == 1);
  puts("within limits");
}
