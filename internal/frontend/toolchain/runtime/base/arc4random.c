// libc's arc4random keeps a key in memory, which every fork and restore of the program would share.
#include <emterp.h>
#include <stdint.h>
#include <stdlib.h>
#include <wasi/api.h>

__EMTERP_DEFAULT void arc4random_buf(void *buffer, size_t length) {
  if (__wasi_random_get(buffer, length) != 0) abort();
}

__EMTERP_DEFAULT uint32_t arc4random(void) {
  uint32_t value;
  arc4random_buf(&value, sizeof value);
  return value;
}

__EMTERP_DEFAULT uint32_t arc4random_uniform(uint32_t bound) {
  if (bound < 2) return 0;
  // Values below this would make the small results more likely than the others.
  uint32_t least = -bound % bound, value;
  do value = arc4random();
  while (value < least);
  return value % bound;
}
