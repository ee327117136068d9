// Permissions and owners of files that exist.
#include "internal.h"

__EMTERP_BUILTIN(fd_chmod) int __emterp_fd_chmod(int fd, mode_t mode);
__EMTERP_BUILTIN(path_chmod) int __emterp_path_chmod(int dir, int lookup, const char *path, size_t length, mode_t mode);
__EMTERP_BUILTIN(path_access) int __emterp_path_access(int dir, int lookup, const char *path, size_t length, int wanted);

__EMTERP_DEFAULT int fchmod(int fd, mode_t mode) { return result(__emterp_fd_chmod(fd, mode)); }

__EMTERP_DEFAULT int fchmodat(int dir, const char *path, mode_t mode, int flags) {
  if (flags & ~AT_SYMLINK_NOFOLLOW) return result(EINVAL);
  dir = locate(dir, &path);
  return result(__emterp_path_chmod(dir, lookup_flags(flags), path, strlen(path), mode));
}

__EMTERP_DEFAULT int chmod(const char *path, mode_t mode) { return fchmodat(AT_FDCWD, path, mode, 0); }

_Static_assert(R_OK == 4 && W_OK == 2 && X_OK == 1, "the host takes these as a digit of a mode");

__EMTERP_DEFAULT int faccessat(int dir, const char *path, int wanted, int flags) {
  if (flags & ~(AT_SYMLINK_NOFOLLOW | AT_EACCESS)) return result(EINVAL);
  dir = locate(dir, &path);
  return result(__emterp_path_access(dir, lookup_flags(flags), path, strlen(path), wanted));
}

__EMTERP_DEFAULT int access(const char *path, int wanted) { return faccessat(AT_FDCWD, path, wanted, 0); }

// As for any user but root, a file cannot be given away.
static int keep_owner(const struct stat *file, uid_t user, gid_t group) {
  int same = (user == (uid_t)-1 || user == file->st_uid) && (group == (gid_t)-1 || group == file->st_gid);
  return result(same ? 0 : EPERM);
}

__EMTERP_DEFAULT int chown(const char *path, uid_t user, gid_t group) {
  struct stat file;
  return stat(path, &file) ? -1 : keep_owner(&file, user, group);
}

__EMTERP_DEFAULT int lchown(const char *path, uid_t user, gid_t group) {
  struct stat file;
  return lstat(path, &file) ? -1 : keep_owner(&file, user, group);
}

__EMTERP_DEFAULT int fchown(int fd, uid_t user, gid_t group) {
  struct stat file;
  return fstat(fd, &file) ? -1 : keep_owner(&file, user, group);
}

__EMTERP_DEFAULT int fchownat(int dir, const char *path, uid_t user, gid_t group, int flags) {
  struct stat file;
  return fstatat(dir, path, &file, flags) ? -1 : keep_owner(&file, user, group);
}
