/* Adds permissions to wasi-libc's <sys/stat.h>. WASI has none, so these change nothing. */
#ifndef EMTERP_SYS_STAT_H
#define EMTERP_SYS_STAT_H
#include_next <sys/stat.h>
#include <emterp.h>
__EMTERP_BEGIN

/* Renamed, because recent versions of wasi-libc always link ones of their own, which fail. */
int chmod(const char *, mode_t) __asm__("__emterp_chmod");
int fchmod(int, mode_t) __asm__("__emterp_fchmod");
mode_t umask(mode_t);

__EMTERP_END
#endif
