/* Older versions of wasi-libc lack this header. Both functions fail with ENOSYS. */
#if __has_include_next(<sys/statvfs.h>)
#include_next <sys/statvfs.h>
#elif !defined(EMTERP_SYS_STATVFS_H)
#define EMTERP_SYS_STATVFS_H
#include <emterp.h>
#include <sys/types.h>
__EMTERP_BEGIN

struct statvfs {
  unsigned long f_bsize, f_frsize;
  fsblkcnt_t f_blocks, f_bfree, f_bavail;
  fsfilcnt_t f_files, f_ffree, f_favail;
  unsigned long f_fsid, f_flag, f_namemax;
};

#define ST_RDONLY 1
#define ST_NOSUID 2

int statvfs(const char *__restrict, struct statvfs *__restrict);
int fstatvfs(int, struct statvfs *);

__EMTERP_END
#endif
