#include "internal.h"

// A guest can sync only the files that it has open.
__EMTERP_DEFAULT void sync(void) {
  for (int fd = 0; fd < MAX_DESCRIPTORS; fd++) (void)__wasi_fd_sync(fd);
}
