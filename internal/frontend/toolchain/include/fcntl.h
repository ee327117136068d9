/* Gives O_CLOEXEC a value, so that fcntl can report it. */
#ifndef EMTERP_FCNTL_H
#define EMTERP_FCNTL_H
#include_next <fcntl.h>

#undef O_CLOEXEC
#define O_CLOEXEC 0x20000000

#endif
