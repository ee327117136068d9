/* Adds what wasi-libc leaves out of <stdlib.h>. */
#ifndef EMTERP_STDLIB_H
#define EMTERP_STDLIB_H
#include_next <stdlib.h>
#include <emterp.h>
__EMTERP_BEGIN

#ifdef __EMTERP_POSIX
int mkstemp(char *);
char *mkdtemp(char *);
char *realpath(const char *__restrict, char *__restrict);
#endif

__EMTERP_END
#endif
