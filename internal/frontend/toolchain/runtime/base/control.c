// The commands of fcntl that WASI lacks, and the other ways to lock a file.
#include "signals.h"
#include <stdarg.h>
#include <sys/file.h>

enum lock_command { QUERY, TRY, AWAIT };

// The bytes from start up to end. The type is F_RDLCK, F_WRLCK or F_UNLCK.
struct lock {
  int64_t start, end;
  int type;
};

__EMTERP_BUILTIN(fd_dup_from) int __emterp_fd_dup_from(int fd, int lowest, int *result);
__EMTERP_BUILTIN(fd_lock) int __emterp_fd_lock(int fd, enum lock_command command, struct lock *lock);
__EMTERP_BUILTIN(fd_flock) int __emterp_fd_flock(int fd, enum lock_command command, int type);

static int find_range(int fd, const struct flock *request, struct lock *lock) {
  __wasi_filestat_t file = {0};
  int error = request->l_whence == SEEK_SET   ? 0
              : request->l_whence == SEEK_CUR ? __wasi_fd_tell(fd, &file.size)
              : request->l_whence == SEEK_END ? __wasi_fd_filestat_get(fd, &file)
                                              : EINVAL;
  if (error) return error;
  int64_t from, to = INT64_MAX;
  if (__builtin_add_overflow((int64_t)file.size, request->l_start, &from)) return EOVERFLOW;
  if (request->l_len != 0 && __builtin_add_overflow(from, request->l_len, &to)) return EOVERFLOW;
  *lock = (struct lock){request->l_len < 0 ? to : from, request->l_len < 0 ? from : to, request->l_type};
  return 0;
}

static int lock_range(int fd, enum lock_command command, struct flock *request) {
  struct lock lock;
  int error = find_range(fd, request, &lock);
  if (error) return result(error);
  do error = __emterp_fd_lock(fd, command, &lock);
  while (must_restart(error));
  if (error || command != QUERY) return result(error);
  if (lock.type == F_UNLCK) {
    request->l_type = F_UNLCK;
  } else { // the holder is no process that the guest can see
    *request = (struct flock){lock.type, SEEK_SET, lock.start, lock.end == INT64_MAX ? 0 : lock.end - lock.start, .l_pid = 0};
  }
  return 0;
}

int __emterp_control(int fd, int command, va_list args) {
  switch (command) {
  case F_DUPFD:
  case F_DUPFD_CLOEXEC:
    if (result(__emterp_fd_dup_from(fd, va_arg(args, int), &fd))) return -1;
    __emterp_set_cloexec(fd, command == F_DUPFD_CLOEXEC);
    return fd;
  case F_GETLK: return lock_range(fd, QUERY, va_arg(args, struct flock *));
  case F_SETLK: return lock_range(fd, TRY, va_arg(args, struct flock *));
  case F_SETLKW: return lock_range(fd, AWAIT, va_arg(args, struct flock *));
  default: return result(EINVAL);
  }
}

__EMTERP_DEFAULT int lockf(int fd, int command, off_t size) {
  struct flock request = {.l_type = command == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = size};
  switch (command) {
  case F_LOCK: return lock_range(fd, AWAIT, &request);
  case F_TLOCK:
  case F_ULOCK: return lock_range(fd, TRY, &request);
  case F_TEST: return lock_range(fd, QUERY, &request) ? -1 : result(request.l_type == F_UNLCK ? 0 : EACCES);
  default: return result(EINVAL);
  }
}

__EMTERP_DEFAULT int flock(int fd, int operation) {
  int kind = operation & ~LOCK_NB, error;
  if (kind != LOCK_SH && kind != LOCK_EX && kind != LOCK_UN) return result(EINVAL);
  do error = __emterp_fd_flock(fd, operation & LOCK_NB ? TRY : AWAIT, kind == LOCK_SH ? F_RDLCK : kind == LOCK_EX ? F_WRLCK : F_UNLCK);
  while (must_restart(error));
  return result(error);
}
