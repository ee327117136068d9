/* Replaces wasi-libc's fd_set, a list, with the array of bits that programs expect. */
#ifndef EMTERP_TYPEDEF_FD_SET_H
#define EMTERP_TYPEDEF_FD_SET_H
#include <__macro_FD_SETSIZE.h>

typedef unsigned long fd_mask;
#define NFDBITS (8 * (int)sizeof(fd_mask))
typedef struct {
  fd_mask fds_bits[FD_SETSIZE / NFDBITS];
} fd_set;

#endif
