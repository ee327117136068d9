// Reading symbolic links, and the one through which Linux programs find themselves.
#include "internal.h"
#include <limits.h>

extern char *program_invocation_name;

static ssize_t own_path(char *buffer, size_t size) {
  const char *name = program_invocation_name;
  char path[PATH_MAX] = "";
  if (!*name) return result(ENOENT);
  if (*name != '/') {
    if (!getcwd(path, sizeof path)) return -1;
    if (path[1]) strlcat(path, "/", sizeof path);
    if (strncmp(name, "./", 2) == 0) name += 2;
  }
  size_t length = strlcat(path, name, sizeof path);
  if (length >= sizeof path) return result(ENAMETOOLONG);
  if (length > size) length = size;
  memcpy(buffer, path, length);
  return length;
}

__EMTERP_DEFAULT ssize_t readlinkat(int dir, const char *path, char *buffer, size_t size) {
  if (size == 0) return result(EINVAL);
  if (strcmp(path, "/proc/self/exe") == 0) return own_path(buffer, size);
  dir = locate(dir, &path);
  size_t used;
  int error = __wasi_path_readlink(dir, path, (uint8_t *)buffer, size, &used);
  return error ? result(error) : used;
}

__EMTERP_DEFAULT ssize_t readlink(const char *path, char *buffer, size_t size) { return readlinkat(AT_FDCWD, path, buffer, size); }
