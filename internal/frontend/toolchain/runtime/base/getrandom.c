#include "internal.h"
#include <sys/random.h>

__EMTERP_DEFAULT ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
  return result(flags & ~(GRND_NONBLOCK | GRND_RANDOM) ? EINVAL : __wasi_random_get(buffer, size)) ? -1 : size;
}
