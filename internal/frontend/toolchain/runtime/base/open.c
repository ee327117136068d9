// Opening files for fopen, opendir and the like, with WASI's own import.
#include "internal.h"

int __emterp_cwd = 3, __emterp_cwd_moved;

IF_LINKED int __emterp_open_masked(int dir, const char *path, int flags);
IF_LINKED void __emterp_mapped_resize(int fd);

// emterp opens /dev/cwd if it was given a working directory. Other hosts refuse an absolute path.
int __emterp_working_directory(void) {
  static int has_asked;
  if (has_asked) return __emterp_cwd;
  has_asked = 1;
  __wasi_fd_t start;
  if (__wasi_path_open(__emterp_cwd, 0, "/dev/cwd", __WASI_OFLAGS_DIRECTORY, 0, 0, 0, &start) == 0) {
    __emterp_cwd_moved = __wasi_fd_renumber(start, __emterp_cwd) == 0;
  }
  return __emterp_cwd;
}

int __emterp_decode_open(int flags, struct open_request *request) {
  const __wasi_rights_t all = (__WASI_RIGHTS_POLL_FD_READWRITE << 1) - 1;
  const __wasi_rights_t reading = __WASI_RIGHTS_FD_READ | __WASI_RIGHTS_FD_READDIR;
  const __wasi_rights_t writing =
      __WASI_RIGHTS_FD_WRITE | __WASI_RIGHTS_FD_DATASYNC | __WASI_RIGHTS_FD_ALLOCATE | __WASI_RIGHTS_FD_FILESTAT_SET_SIZE;
  // POSIX programs may count on O_RDONLY being zero.
  if (!(flags & O_ACCMODE)) flags |= O_RDONLY;
  if (flags & O_RDWR && flags & (O_EXEC | O_SEARCH)) return result(EINVAL);
  *request = (struct open_request){
      .lookup = flags & O_NOFOLLOW ? 0 : __WASI_LOOKUPFLAGS_SYMLINK_FOLLOW,
      .how = (flags & (O_CREAT | O_DIRECTORY | O_EXCL | O_TRUNC)) >> 12,
      .fd_flags = flags & (O_APPEND | O_DSYNC | O_NONBLOCK | O_RSYNC | O_SYNC),
      .rights = all & ~(flags & O_RDONLY ? 0 : reading) & ~(flags & O_WRONLY ? 0 : writing),
  };
  return 0;
}

int __emterp_finish_open(int error, int fd, int flags) {
  if (error) return result(error);
  __emterp_set_cloexec(fd, flags & O_CLOEXEC);
  if (flags & O_TRUNC && __emterp_mapped_resize) __emterp_mapped_resize(fd);
  return fd;
}

int __wasilibc_nocwd_openat_nomode(int dir, const char *path, int flags) {
  struct open_request request;
  if (__emterp_decode_open(flags, &request)) return -1;
  __wasi_fd_t fd = -1;
  int error = __wasi_path_open(dir, request.lookup, path, request.how, request.rights, request.rights, request.fd_flags, &fd);
  return __emterp_finish_open(error, fd, flags);
}

// fopen opens its file with this.
int __wasilibc_open_nomode(const char *path, int flags) {
  int dir = locate(AT_FDCWD, &path);
  int fd = __emterp_open_masked ? __emterp_open_masked(dir, path, flags) : __wasilibc_nocwd_openat_nomode(dir, path, flags);
  // Mode "a" starts at the end, where ftell gives the size. Mode "a+" reads from the start.
  if (fd >= 0 && (flags & (O_APPEND | O_RDWR)) == (O_APPEND | O_WRONLY)) {
    __wasi_filesize_t end;
    (void)__wasi_fd_seek(fd, 0, __WASI_WHENCE_END, &end); // a stream has none
  }
  return fd;
}
