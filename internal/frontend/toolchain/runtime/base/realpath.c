#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static char *fail(int error) {
  errno = error;
  return NULL;
}

static void drop_last_name(char *path) {
  char *slash = strrchr(path, '/');
  if (slash) *slash = 0;
}

// Names move from rest, which ends at the end of its buffer, to done, which is empty for the root.
__EMTERP_DEFAULT char *realpath(const char *path, char *resolved) {
  char done[PATH_MAX] = "", buffer[PATH_MAX];
  if (!path) return fail(EINVAL);
  if (!*path) return fail(ENOENT);
  if (strlen(path) >= PATH_MAX) return fail(ENAMETOOLONG);
  if (*path != '/' && !getcwd(done, sizeof done)) return NULL;
  char *rest = buffer + PATH_MAX - 1 - strlen(path);
  strcpy(rest, path);
  if (strcmp(done, "/") == 0) *done = 0;

  for (int links = 0; *(rest += strspn(rest, "/"));) {
    char *name = rest;
    size_t length = strcspn(name, "/");
    rest += length;
    if (length <= 2 && strncmp(name, "..", length) == 0) {
      if (length == 2) drop_last_name(done);
      continue;
    }
    if (strlen(done) + 1 + length >= PATH_MAX) return fail(ENAMETOOLONG);
    strncat(strcat(done, "/"), name, length);
    struct stat info;
    if (lstat(done, &info) != 0) return NULL;
    if (!S_ISLNK(info.st_mode)) {
      if (*rest && !S_ISDIR(info.st_mode)) return fail(ENOTDIR);
      continue;
    }
    if (++links > MAX_LINKS) return fail(ELOOP);
    ssize_t size = readlink(done, buffer, rest - buffer);
    if (size < 0) return NULL;
    if (size == rest - buffer) return fail(ENAMETOOLONG);
    if (*buffer == '/') return fail(EPERM); // as for any use of an absolute link
    rest = memmove(rest - size, buffer, size);
    drop_last_name(done);
  }
  if (!*done) strcpy(done, "/");
  return resolved ? strcpy(resolved, done) : strdup(done);
}
