/* Adds what wasi-libc leaves out of <limits.h>. */
#ifndef EMTERP_LIMITS_H
#define EMTERP_LIMITS_H
#include_next <limits.h>
#include <features.h>

#ifdef __EMTERP_POSIX
#define PIPE_BUF 4096
#define LINE_MAX 4096
#define LOGIN_NAME_MAX 256
#endif

#endif
