#include <errno.h>
#include <sys/mman.h>

void *copying_mmap(void *, size_t, int, int, int, off_t) __asm__("mmap");

// Writes to a shared mapping would never reach the file.
__EMTERP_DEFAULT void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset) {
  if (flags & MAP_SHARED && !(flags & MAP_ANONYMOUS) && protection & PROT_WRITE) return errno = ENODEV, MAP_FAILED;
  return copying_mmap(address, size, protection, flags, fd, offset);
}
