/* Replaces wasi-libc's sigset_t, which is a byte, too small for a set. */
#ifndef EMTERP_TYPEDEF_SIGSET_T_H
#define EMTERP_TYPEDEF_SIGSET_T_H

__extension__ typedef unsigned long long sigset_t;

#endif
