/* The macros for emterp's fd_set. */
#ifndef EMTERP_FD_SET_H
#define EMTERP_FD_SET_H
#include <__typedef_fd_set.h>

#define __FD_WORD(fd, set) ((set)->fds_bits[(unsigned)(fd) / NFDBITS])
#define __FD_BIT(fd) ((fd_mask)1 << (unsigned)(fd) % NFDBITS)
#define FD_ZERO(set) ((void)__builtin_memset(set, 0, sizeof(fd_set)))
#define FD_SET(fd, set) ((void)(__FD_WORD(fd, set) |= __FD_BIT(fd)))
#define FD_CLR(fd, set) ((void)(__FD_WORD(fd, set) &= ~__FD_BIT(fd)))
#define FD_ISSET(fd, set) ((__FD_WORD(fd, set) & __FD_BIT(fd)) != 0)
#define FD_COPY(from, to) ((void)(*(to) = *(from)))

#endif
