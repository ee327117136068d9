// Giving files names, and taking them away.
#include "internal.h"
#include <stdio.h>

static int remove_at(int dir, const char *path, int flags) {
  if (flags & ~AT_REMOVEDIR) return EINVAL;
  dir = locate(dir, &path);
  return flags ? __wasi_path_remove_directory(dir, path) : __wasi_path_unlink_file(dir, path);
}

__EMTERP_DEFAULT int unlinkat(int dir, const char *path, int flags) { return result(remove_at(dir, path, flags)); }
__EMTERP_DEFAULT int unlink(const char *path) { return result(remove_at(AT_FDCWD, path, 0)); }
__EMTERP_DEFAULT int rmdir(const char *path) { return result(remove_at(AT_FDCWD, path, AT_REMOVEDIR)); }

__EMTERP_DEFAULT int remove(const char *path) {
  int error = remove_at(AT_FDCWD, path, 0);
  return result(error == EISDIR ? remove_at(AT_FDCWD, path, AT_REMOVEDIR) : error);
}

__EMTERP_DEFAULT int renameat(int old_dir, const char *old_path, int new_dir, const char *new_path) {
  old_dir = locate(old_dir, &old_path);
  new_dir = locate(new_dir, &new_path);
  return result(__wasi_path_rename(old_dir, old_path, new_dir, new_path));
}

__EMTERP_DEFAULT int rename(const char *old_path, const char *new_path) { return renameat(AT_FDCWD, old_path, AT_FDCWD, new_path); }

__EMTERP_DEFAULT int linkat(int old_dir, const char *old_path, int new_dir, const char *new_path, int flags) {
  if (flags & ~AT_SYMLINK_FOLLOW) return result(EINVAL);
  old_dir = locate(old_dir, &old_path);
  new_dir = locate(new_dir, &new_path);
  return result(__wasi_path_link(old_dir, flags ? __WASI_LOOKUPFLAGS_SYMLINK_FOLLOW : 0, old_path, new_dir, new_path));
}

__EMTERP_DEFAULT int link(const char *old_path, const char *new_path) { return linkat(AT_FDCWD, old_path, AT_FDCWD, new_path, 0); }

__EMTERP_DEFAULT int symlinkat(const char *target, int dir, const char *path) {
  dir = locate(dir, &path);
  return result(__wasi_path_symlink(target, dir, path));
}

__EMTERP_DEFAULT int symlink(const char *target, const char *path) { return symlinkat(target, AT_FDCWD, path); }

// As on a disk that has no special files.
__EMTERP_DEFAULT int mkfifo(const char *path, mode_t mode) { return result(EPERM); }
__EMTERP_DEFAULT int mknod(const char *path, mode_t mode, dev_t device) { return result(EPERM); }
