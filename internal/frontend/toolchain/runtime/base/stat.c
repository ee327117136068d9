// Describing files, and setting their times.
#include "internal.h"
#include <sys/time.h>
#include <utime.h>

struct description {
  __wasi_filestat_t wasi;
  uint32_t mode, foreign;
};

__EMTERP_BUILTIN(fd_stat) int __emterp_fd_stat(int fd, struct description *file);
__EMTERP_BUILTIN(path_stat) int __emterp_path_stat(int dir, int lookup, const char *path, size_t length, struct description *file);

enum { SECOND = 1000000000, BLOCK_SIZE = 4096, SECTOR_SIZE = 512 };

// To emterp a timestamp is signed, so that it reaches back before 1970.
static struct timespec to_timespec(int64_t nanoseconds) {
  struct timespec time = {nanoseconds / SECOND, nanoseconds % SECOND};
  return time.tv_nsec < 0 ? (struct timespec){time.tv_sec - 1, time.tv_nsec + SECOND} : time;
}

static mode_t type_of(__wasi_filetype_t type) {
  switch (type) {
  case __WASI_FILETYPE_REGULAR_FILE: return S_IFREG;
  case __WASI_FILETYPE_DIRECTORY: return S_IFDIR;
  case __WASI_FILETYPE_SYMBOLIC_LINK: return S_IFLNK;
  case __WASI_FILETYPE_CHARACTER_DEVICE: return S_IFCHR;
  case __WASI_FILETYPE_SOCKET_DGRAM:
  case __WASI_FILETYPE_SOCKET_STREAM: return S_IFSOCK;
  default: return S_IFIFO;
  }
}

static int describe(int error, const struct description *file, struct stat *out) {
  if (error) return result(error);
  *out = (struct stat){
      .st_dev = file->wasi.dev,
      .st_ino = file->wasi.ino,
      .st_nlink = file->wasi.nlink,
      .st_mode = type_of(file->wasi.filetype) | file->mode,
      .st_uid = file->foreign ? STRANGER_ID : GUEST_ID,
      .st_gid = file->foreign ? STRANGER_ID : GUEST_ID,
      .st_size = file->wasi.size,
      .st_blksize = BLOCK_SIZE,
      .st_blocks = (file->wasi.size + BLOCK_SIZE - 1) / BLOCK_SIZE * (BLOCK_SIZE / SECTOR_SIZE),
      .st_atim = to_timespec(file->wasi.atim),
      .st_mtim = to_timespec(file->wasi.mtim),
      .st_ctim = to_timespec(file->wasi.ctim),
  };
  return 0;
}

__EMTERP_DEFAULT int fstat(int fd, struct stat *out) {
  struct description file;
  return describe(__emterp_fd_stat(fd, &file), &file, out);
}

__EMTERP_DEFAULT int fstatat(int dir, const char *path, struct stat *out, int flags) {
  if (flags & ~AT_SYMLINK_NOFOLLOW) return result(EINVAL);
  struct description file;
  dir = locate(dir, &path);
  return describe(__emterp_path_stat(dir, lookup_flags(flags), path, strlen(path), &file), &file, out);
}

__EMTERP_DEFAULT int stat(const char *path, struct stat *out) { return fstatat(AT_FDCWD, path, out, 0); }
__EMTERP_DEFAULT int lstat(const char *path, struct stat *out) { return fstatat(AT_FDCWD, path, out, AT_SYMLINK_NOFOLLOW); }

// The times of access and of modification, as WASI takes them.
struct new_times {
  int64_t stamps[2];
  int flags;
};

static int encode_times(const struct timespec times[2], struct new_times *out) {
  static const int given[] = {__WASI_FSTFLAGS_ATIM, __WASI_FSTFLAGS_MTIM};
  static const int now[] = {__WASI_FSTFLAGS_ATIM_NOW, __WASI_FSTFLAGS_MTIM_NOW};
  *out = (struct new_times){0};
  for (int i = 0; i < 2; i++) {
    if (!times || times[i].tv_nsec == UTIME_NOW) {
      out->flags |= now[i];
    } else if (times[i].tv_nsec != UTIME_OMIT) {
      if (times[i].tv_nsec < 0 || times[i].tv_nsec >= SECOND) return result(EINVAL);
      if (times[i].tv_sec <= INT64_MIN / SECOND || times[i].tv_sec >= INT64_MAX / SECOND) return result(EINVAL);
      out->stamps[i] = times[i].tv_sec * SECOND + times[i].tv_nsec;
      out->flags |= given[i];
    }
  }
  return 0;
}

__EMTERP_DEFAULT int futimens(int fd, const struct timespec times[2]) {
  struct new_times set;
  if (encode_times(times, &set)) return -1;
  return result(__wasi_fd_filestat_set_times(fd, set.stamps[0], set.stamps[1], set.flags));
}

__EMTERP_DEFAULT int utimensat(int dir, const char *path, const struct timespec times[2], int flags) {
  struct new_times set;
  if (flags & ~AT_SYMLINK_NOFOLLOW) return result(EINVAL);
  if (encode_times(times, &set)) return -1;
  dir = locate(dir, &path);
  return result(__wasi_path_filestat_set_times(dir, lookup_flags(flags), path, set.stamps[0], set.stamps[1], set.flags));
}

__EMTERP_DEFAULT int utime(const char *path, const struct utimbuf *times) {
  return utimensat(AT_FDCWD, path, times ? (struct timespec[]){{times->actime}, {times->modtime}} : NULL, 0);
}

// Sets the times of a path, or without one of the descriptor.
static int set_microseconds(int fd, const char *path, const struct timeval times[2], int flags) {
  struct timespec exact[2];
  for (int i = 0; times && i < 2; i++) {
    if (times[i].tv_usec < 0 || times[i].tv_usec >= SECOND / 1000) return result(EINVAL);
    exact[i] = (struct timespec){times[i].tv_sec, times[i].tv_usec * 1000};
  }
  return path ? utimensat(fd, path, times ? exact : NULL, flags) : futimens(fd, times ? exact : NULL);
}

__EMTERP_DEFAULT int utimes(const char *path, const struct timeval times[2]) { return set_microseconds(AT_FDCWD, path, times, 0); }
__EMTERP_DEFAULT int lutimes(const char *path, const struct timeval times[2]) { return set_microseconds(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW); }
__EMTERP_DEFAULT int futimes(int fd, const struct timeval times[2]) { return set_microseconds(fd, NULL, times, 0); }
