// These replace libc's, so that a shared mapping shows what is written to its file.
#include "signals.h"

// A write to a pipe or a socket can suspend, which only a program that makes them should pay for.
IF_LINKED int __emterp_write_waiting(int fd, const struct iovec *vectors, int count, size_t *size);
IF_LINKED void __emterp_mapped_write(int fd, const struct iovec *vectors, size_t size, off_t offset);
IF_LINKED void __emterp_mapped_resize(int fd);

// A negative offset stands for the descriptor's own.
static ssize_t written(int error, int fd, const struct iovec *vectors, size_t size, off_t offset) {
  if (error) return result(error == ENOTCAPABLE ? EBADF : error);
  if (__emterp_mapped_write) __emterp_mapped_write(fd, vectors, size, offset);
  return size;
}

static inline __attribute__((always_inline)) ssize_t write_vectors(int fd, const struct iovec *vectors, int count) {
  size_t size = 0;
  if (count < 0) return result(EINVAL);
  int error = __emterp_write_waiting ? __emterp_write_waiting(fd, vectors, count, &size)
                                     : __wasi_fd_write(fd, (const __wasi_ciovec_t *)vectors, count, &size);
  return written(error, fd, vectors, size, -1);
}

static ssize_t write_vectors_at(int fd, const struct iovec *vectors, int count, off_t offset) {
  size_t size = 0;
  int error = count < 0 || offset < 0 ? EINVAL : __wasi_fd_pwrite(fd, (const __wasi_ciovec_t *)vectors, count, offset, &size);
  return written(error, fd, vectors, size, offset);
}

__EMTERP_DEFAULT ssize_t writev(int fd, const struct iovec *vectors, int count) { return write_vectors(fd, vectors, count); }

// writev runs no handlers: stdio calls it with a buffer half emptied, and many handlers print.
__EMTERP_DEFAULT ssize_t write(int fd, const void *data, size_t size) {
  run_handlers();
  return write_vectors(fd, &(struct iovec){(void *)data, size}, 1);
}

__EMTERP_DEFAULT ssize_t pwritev(int fd, const struct iovec *vectors, int count, off_t offset) {
  return write_vectors_at(fd, vectors, count, offset);
}

__EMTERP_DEFAULT ssize_t pwrite(int fd, const void *data, size_t size, off_t offset) {
  return write_vectors_at(fd, &(struct iovec){(void *)data, size}, 1, offset);
}

__EMTERP_DEFAULT int ftruncate(int fd, off_t size) {
  if (result(size < 0 ? EINVAL : __wasi_fd_filestat_set_size(fd, size))) return -1;
  if (__emterp_mapped_resize) __emterp_mapped_resize(fd);
  return 0;
}
