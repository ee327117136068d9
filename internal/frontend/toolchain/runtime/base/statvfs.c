// A guest cannot ask about the host's disks. Recent versions of wasi-libc keep these beside their open.
#include "internal.h"

struct statvfs;

__EMTERP_DEFAULT int statvfs(const char *path, struct statvfs *out) { return result(ENOSYS); }
__EMTERP_DEFAULT int fstatvfs(int fd, struct statvfs *out) { return result(ENOSYS); }
