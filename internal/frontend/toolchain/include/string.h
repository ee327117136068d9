/* Declares by default what the BSDs and glibc do, and wasi-libc only under _GNU_SOURCE. */
#ifndef EMTERP_STRING_H
#define EMTERP_STRING_H
#include_next <string.h>
#include <emterp.h>
__EMTERP_BEGIN

#if defined(_BSD_SOURCE) && !defined(_GNU_SOURCE)
char *strcasestr(const char *, const char *);
char *strchrnul(const char *, int);
void *memmem(const void *, size_t, const void *, size_t);
#endif

__EMTERP_END
#endif
