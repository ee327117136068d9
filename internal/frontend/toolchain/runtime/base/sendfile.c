// zig's libc declares this and does not define it, and libc++ copies files with it wherever it is declared.
#include "internal.h"

__EMTERP_DEFAULT ssize_t sendfile(int to, int from, off_t *offset, size_t count) {
  char buffer[16 << 10];
  off_t start = offset ? *offset : lseek(from, 0, SEEK_CUR);
  if (start < 0) return -1;
  ssize_t moved = pread(from, buffer, count < sizeof buffer ? count : sizeof buffer, start);
  if (moved > 0) moved = write(to, buffer, moved);
  if (moved <= 0) return moved;
  if (offset) *offset = start + moved;
  else lseek(from, start + moved, SEEK_SET);
  return moved;
}
