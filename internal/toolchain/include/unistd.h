/* Adds what wasi-libc leaves out of <unistd.h>. */
#ifndef EMTERP_UNISTD_H
#define EMTERP_UNISTD_H
#include_next <unistd.h>
#include <emterp.h>
__EMTERP_BEGIN

pid_t getppid(void);
uid_t getuid(void);
uid_t geteuid(void);
gid_t getgid(void);
gid_t getegid(void);
pid_t fork(void) __EMTERP_UNSUPPORTED("processes are unsupported");

__EMTERP_END
#endif
