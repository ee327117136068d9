// Copying bytes and rows.
#include "internal.h"

// One instruction, where libc's memmove would loop.
__attribute__((noinline, target("bulk-memory"))) void copy_bytes(void *to, const void *from, size_t size) {
  __builtin_memmove(to, from, size);
}

__attribute__((target("bulk-memory"))) void copy_rows(void *to, int to_pitch, const void *from, int from_pitch, int row_size, int rows) {
  if (to_pitch == row_size && from_pitch == row_size) return copy_bytes(to, from, (size_t)row_size * rows);
  // A surface may be scrolled onto itself.
  for (int i = 0; i < rows; i++) {
    int y = to > from ? rows - 1 - i : i;
    __builtin_memmove((Uint8 *)to + y * to_pitch, (const Uint8 *)from + y * from_pitch, row_size);
  }
}
