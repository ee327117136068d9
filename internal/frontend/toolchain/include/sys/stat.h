/* Adds permissions to wasi-libc's <sys/stat.h>. */
#ifndef EMTERP_SYS_STAT_H
#define EMTERP_SYS_STAT_H
#include_next <sys/stat.h>
#include <emterp.h>
__EMTERP_BEGIN

int chmod(const char *, mode_t);
int fchmod(int, mode_t);
int fchmodat(int, const char *, mode_t, int);
mode_t umask(mode_t);
int mkfifo(const char *, mode_t);
int mknod(const char *, mode_t, dev_t);

#if defined(__EMTERP_BSD) && !defined(ACCESSPERMS)
#define ACCESSPERMS 0777
#define ALLPERMS 07777
#define DEFFILEMODE 0666
#endif

__EMTERP_END
#endif
