/* Adds duplicates and locks to wasi-libc's <fcntl.h>, and gives O_CLOEXEC a value, so that fcntl can report it. */
#ifndef EMTERP_FCNTL_H
#define EMTERP_FCNTL_H
#include_next <fcntl.h>

#undef O_CLOEXEC
#define O_CLOEXEC 0x20000000
#define O_NDELAY O_NONBLOCK
#ifdef __EMTERP_BSD
#define FNDELAY O_NONBLOCK
#define O_LARGEFILE 0
#endif

#define F_DUPFD 0
#define F_GETLK 5
#define F_SETLK 6
#define F_SETLKW 7
#define F_DUPFD_CLOEXEC 1030

#define F_RDLCK 0
#define F_WRLCK 1
#define F_UNLCK 2

#endif
