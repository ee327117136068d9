/* Older versions of wasi-libc cannot tell a pipe from a socket. */
#ifndef EMTERP_MODE_T_H
#define EMTERP_MODE_T_H
#include_next <__mode_t.h>

#undef S_IFIFO
#define S_IFIFO (0x1000)

#endif
