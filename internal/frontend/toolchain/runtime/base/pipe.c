// Pipes, and writing to a descriptor that can be full.
#include "channel.h"

__EMTERP_BUILTIN(fd_pipe) int __emterp_fd_pipe(int ends[2]);
__EMTERP_BUILTIN(fd_send) int __emterp_fd_send(int fd, const struct iovec *vectors, int count, int flags, const struct endpoint *to, size_t *size);

int __emterp_adopt_channel(int fd, int nonblocking, int closes_on_exec) {
  if (nonblocking) (void)__wasi_fd_fdstat_set_flags(fd, O_NONBLOCK); // it cannot fail on a new descriptor
  __emterp_set_cloexec(fd, closes_on_exec);
  return fd;
}

int __emterp_send(int fd, const struct iovec *vectors, int count, int flags, const struct endpoint *to, size_t *size) {
  int error;
  do error = __emterp_fd_send(fd, vectors, count, flags & (MSG_DONTWAIT | ANY_DESCRIPTOR), to, size);
  while (must_restart(error));
  if (error == EPIPE && !(flags & MSG_NOSIGNAL)) raise(SIGPIPE);
  return error;
}

int __emterp_write_waiting(int fd, const struct iovec *vectors, int count, size_t *size) {
  return __emterp_send(fd, vectors, count, ANY_DESCRIPTOR, NULL, size);
}

static int open_pipe(int ends[2], int flags) {
  if (result(flags & ~(O_NONBLOCK | O_CLOEXEC) ? EINVAL : __emterp_fd_pipe(ends))) return -1;
  for (int i = 0; i < 2; i++) __emterp_adopt_channel(ends[i], flags & O_NONBLOCK, flags & O_CLOEXEC);
  return 0;
}

__EMTERP_DEFAULT int pipe(int ends[2]) { return open_pipe(ends, 0); }
__EMTERP_DEFAULT int pipe2(int ends[2], int flags) { return open_pipe(ends, flags); }
