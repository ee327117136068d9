// The calls that take the permissions of a new file.
#include "internal.h"
#include <stdarg.h>

__EMTERP_BUILTIN(path_open_mode)
int __emterp_path_open_mode(int dir, int lookup, const char *path, size_t length, int how, __wasi_rights_t rights,
                            __wasi_rights_t inherited, int fd_flags, int *fd, mode_t mode);
__EMTERP_BUILTIN(path_mkdir) int __emterp_path_mkdir(int dir, const char *path, size_t length, mode_t mode);
__EMTERP_BUILTIN(umask_get) int __emterp_umask_get(mode_t *mask);

static mode_t own_mask;
static int has_own_mask;

static mode_t current_mask(void) {
  mode_t mask = own_mask;
  if (!has_own_mask) __emterp_umask_get(&mask);
  return mask;
}

__EMTERP_DEFAULT mode_t umask(mode_t mask) {
  mode_t old = current_mask();
  own_mask = mask & 0777;
  has_own_mask = 1;
  return old;
}

static int open_mode(int dir, const char *path, int flags, mode_t mode) {
  struct open_request request;
  if (__emterp_decode_open(flags, &request)) return -1;
  dir = locate(dir, &path);
  mode = flags & O_CREAT ? mode & ~current_mask() : 0;
  int fd = -1;
  int error = __emterp_path_open_mode(dir, request.lookup, path, strlen(path), request.how, request.rights, request.rights,
                                      request.fd_flags, &fd, mode);
  return __emterp_finish_open(error, fd, flags);
}

// fopen comes here in a program that may have set its umask.
int __emterp_open_masked(int dir, const char *path, int flags) { return open_mode(dir, path, flags, 0666); }

__EMTERP_DEFAULT int openat(int dir, const char *path, int flags, ...) {
  va_list args;
  va_start(args, flags);
  // Without O_CREAT there is no mode, and with no further argument at all the list is null.
  mode_t mode = flags & O_CREAT && args ? va_arg(args, mode_t) : 0600;
  va_end(args);
  return open_mode(dir, path, flags, mode);
}

__EMTERP_DEFAULT int open(const char *path, int flags, ...) {
  va_list args;
  va_start(args, flags);
  mode_t mode = flags & O_CREAT && args ? va_arg(args, mode_t) : 0600;
  va_end(args);
  return open_mode(AT_FDCWD, path, flags, mode);
}

__EMTERP_DEFAULT int creat(const char *path, mode_t mode) { return open_mode(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode); }

__EMTERP_DEFAULT int mkdirat(int dir, const char *path, mode_t mode) {
  dir = locate(dir, &path);
  return result(__emterp_path_mkdir(dir, path, strlen(path), mode & ~current_mask()));
}

__EMTERP_DEFAULT int mkdir(const char *path, mode_t mode) { return mkdirat(AT_FDCWD, path, mode); }
