// WASI has no permissions or owners. These fail as they would for a missing file, and change nothing.
#include <sys/stat.h>
#include <unistd.h>

__EMTERP_DEFAULT int chmod(const char *path, mode_t mode) { return stat(path, &(struct stat){0}); }
__EMTERP_DEFAULT int fchmod(int fd, mode_t mode) { return fstat(fd, &(struct stat){0}); }
__EMTERP_DEFAULT int chown(const char *path, uid_t user, gid_t group) { return stat(path, &(struct stat){0}); }
__EMTERP_DEFAULT int lchown(const char *path, uid_t user, gid_t group) { return lstat(path, &(struct stat){0}); }
__EMTERP_DEFAULT int fchown(int fd, uid_t user, gid_t group) { return fstat(fd, &(struct stat){0}); }

// For callers that do not include <sys/stat.h>.
__EMTERP_DEFAULT __typeof__(chmod) plain_chmod __asm__("chmod") __attribute__((alias("__emterp_chmod")));
__EMTERP_DEFAULT __typeof__(fchmod) plain_fchmod __asm__("fchmod") __attribute__((alias("__emterp_fchmod")));

__EMTERP_DEFAULT mode_t umask(mode_t mask) {
  static mode_t current = 022;
  mode_t old = current;
  current = mask & 0777;
  return old;
}
