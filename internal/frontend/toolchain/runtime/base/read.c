// These replace libc's, so that a prompt appears before the read that follows it.
#include "signals.h"
#include <stdio.h>

static inline __attribute__((always_inline)) ssize_t read_vectors(int fd, const struct iovec *vectors, int count) {
  if (fd == STDIN_FILENO) fflush(stdout);
  size_t size;
  int error;
  do error = count < 0 ? EINVAL : __wasi_fd_read(fd, (const __wasi_iovec_t *)vectors, count, &size);
  while (must_restart(error));
  run_handlers();
  if (error == 0) return size;
  errno = error == ENOTCAPABLE ? EBADF : error;
  return -1;
}

__EMTERP_DEFAULT ssize_t readv(int fd, const struct iovec *vectors, int count) { return read_vectors(fd, vectors, count); }

__EMTERP_DEFAULT ssize_t read(int fd, void *buffer, size_t size) { return read_vectors(fd, &(struct iovec){buffer, size}, 1); }
