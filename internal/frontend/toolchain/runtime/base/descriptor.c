// Closing and duplicating descriptors, and their flags.
#include "internal.h"
#include <stdarg.h>

// A negative target stands for the lowest free descriptor.
__EMTERP_BUILTIN(fd_dup) int __emterp_fd_dup(int fd, int target, int *result);

// The commands that need more than WASI. The link brings this in if the program itself calls fcntl.
IF_LINKED int __emterp_control(int fd, int command, va_list args);

// Nothing is ever executed, but a program may read back what it set.
static unsigned char closes_on_exec[MAX_DESCRIPTORS / 8];

void __emterp_set_cloexec(int fd, int on) {
  if ((unsigned)fd >= MAX_DESCRIPTORS) return;
  closes_on_exec[fd / 8] &= ~(1 << fd % 8);
  closes_on_exec[fd / 8] |= (on != 0) << fd % 8;
}

// A program that closes every descriptor must not lose its working directory.
__EMTERP_DEFAULT int close(int fd) { return result(fd == __emterp_cwd ? EBADF : __wasi_fd_close(fd)); }

// freopen moves a descriptor with this. libc's version would bring its own close.
int __wasilibc_fd_renumber(int fd, int target) { return result(__wasi_fd_renumber(fd, target)); }

static int duplicate(int fd, int target) {
  if (result(fd == __emterp_cwd ? EBADF : __emterp_fd_dup(fd, target, &target))) return -1;
  if (target != fd) __emterp_set_cloexec(target, 0);
  return target;
}

// Moves the working directory to another number.
static int vacate_cwd(void) {
  int spare;
  if (result(__emterp_fd_dup(__emterp_cwd, -1, &spare)) || __wasilibc_fd_renumber(__emterp_cwd, spare)) return -1;
  __emterp_cwd = spare;
  return 0;
}

__EMTERP_DEFAULT int dup(int fd) { return duplicate(fd, -1); }

__EMTERP_DEFAULT int dup2(int fd, int target) {
  if (target < 0 || fd == __emterp_cwd) return result(EBADF);
  if (target == __emterp_cwd && vacate_cwd()) return -1;
  return duplicate(fd, target);
}

__EMTERP_DEFAULT int dup3(int fd, int target, int flags) {
  if (fd == target || flags & ~O_CLOEXEC) return result(EINVAL);
  if (dup2(fd, target) < 0) return -1;
  __emterp_set_cloexec(target, flags);
  return target;
}

static int access_mode(__wasi_rights_t rights) {
  int mode = rights & (__WASI_RIGHTS_FD_READ | __WASI_RIGHTS_FD_READDIR) ? O_RDONLY : 0;
  if (rights & __WASI_RIGHTS_FD_WRITE) mode |= O_WRONLY;
  return mode ? mode : O_SEARCH;
}

__EMTERP_DEFAULT int fcntl(int fd, int command, ...) {
  const int changeable = O_APPEND | O_NONBLOCK;
  __wasi_fdstat_t state;
  if (result(fd == __emterp_cwd ? EBADF : __wasi_fd_fdstat_get(fd, &state))) return -1;
  va_list args;
  va_start(args, command);
  int flags = command == F_SETFD || command == F_SETFL ? va_arg(args, int) : 0;
  int further = command < F_GETFD || command > F_SETFL;
  int status = !further ? 0 : __emterp_control ? __emterp_control(fd, command, args) : result(EINVAL);
  va_end(args);
  switch (command) {
  case F_GETFD: return fd < MAX_DESCRIPTORS && closes_on_exec[fd / 8] >> fd % 8 & 1 ? FD_CLOEXEC : 0;
  case F_SETFD: __emterp_set_cloexec(fd, flags & FD_CLOEXEC); return 0;
  case F_GETFL: return state.fs_flags | access_mode(state.fs_rights_base);
  case F_SETFL: return result(__wasi_fd_fdstat_set_flags(fd, (state.fs_flags & ~changeable) | (flags & changeable)));
  default: return status;
  }
}
