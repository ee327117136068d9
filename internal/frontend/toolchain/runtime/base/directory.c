// The working directory, and opening others for listing.
#include "internal.h"
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <wasi/libc-nocwd.h>

__EMTERP_BUILTIN(fd_chdir) int __emterp_fd_chdir(int working, int dir);
__EMTERP_BUILTIN(fd_path) int __emterp_fd_path(int dir, char *buffer, size_t size);

__EMTERP_DEFAULT int fchdir(int fd) {
  int error = __emterp_fd_chdir(__emterp_working_directory(), fd);
  if (!error) __emterp_cwd_moved = 1;
  return result(error);
}

__EMTERP_DEFAULT int chdir(const char *path) {
  int fd = open(path, O_SEARCH | O_DIRECTORY);
  if (fd < 0) return -1;
  int status = fchdir(fd);
  close(fd);
  return status;
}

__EMTERP_DEFAULT char *getcwd(char *buffer, size_t size) {
  char own[PATH_MAX];
  int error = EINVAL;
  if (!buffer) {
    error = __emterp_fd_path(__emterp_working_directory(), own, size && size < PATH_MAX ? size : PATH_MAX);
  } else if (size) {
    error = __emterp_fd_path(__emterp_working_directory(), buffer, size);
  }
  if (result(error)) return NULL;
  if (buffer) return buffer;
  buffer = malloc(size ? size : strlen(own) + 1);
  return buffer ? strcpy(buffer, own) : NULL;
}

__EMTERP_DEFAULT DIR *opendirat(int dir, const char *path) {
  int fd = openat(dir, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0) return NULL;
  DIR *listing = fdopendir(fd);
  if (!listing) close(fd);
  return listing;
}

__EMTERP_DEFAULT DIR *opendir(const char *path) { return opendirat(AT_FDCWD, path); }

typedef int entry_filter(const struct dirent *);
typedef int entry_order(const struct dirent **, const struct dirent **);

__EMTERP_DEFAULT int scandirat(int dir, const char *path, struct dirent ***list, entry_filter *filter, entry_order *order) {
  dir = locate(dir, &path);
  return __wasilibc_nocwd_scandirat(dir, path, list, filter, order);
}

__EMTERP_DEFAULT int scandir(const char *path, struct dirent ***list, entry_filter *filter, entry_order *order) {
  return scandirat(AT_FDCWD, path, list, filter, order);
}
