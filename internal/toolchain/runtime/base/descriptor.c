// Duplicate descriptors, which WASI lacks.
#include <errno.h>
#include <unistd.h>

// A negative target stands for the lowest free descriptor.
__EMTERP_BUILTIN(fd_dup) int __emterp_fd_dup(int fd, int target, int *result);

static int duplicate(int fd, int target) {
  int error = __emterp_fd_dup(fd, target, &target);
  return error ? (errno = error, -1) : target;
}

__EMTERP_DEFAULT int dup(int fd) { return duplicate(fd, -1); }
__EMTERP_DEFAULT int dup2(int fd, int target) { return target < 0 ? (errno = EBADF, -1) : duplicate(fd, target); }
