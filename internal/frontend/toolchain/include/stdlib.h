/* Adds what wasi-libc leaves out of <stdlib.h>. */
#ifndef EMTERP_STDLIB_H
#define EMTERP_STDLIB_H
#include_next <stdlib.h>
#include <emterp.h>
#ifdef __EMTERP_BSD
#include <sys/types.h> /* as in glibc, where programs get uint from it */
#endif
__EMTERP_BEGIN

#ifdef __EMTERP_POSIX
int mkstemp(char *);
char *mkdtemp(char *);
char *realpath(const char *__restrict, char *__restrict);
#endif
#ifdef __EMTERP_BSD
char *mktemp(char *);
int mkostemp(char *, int);
int mkstemps(char *, int);
int mkostemps(char *, int, int);
void *memalign(size_t, size_t);
void *valloc(size_t);
size_t malloc_usable_size(void *);
const char *getprogname(void);
void setprogname(const char *);
int rpmatch(const char *);
#endif
#ifdef _GNU_SOURCE
char *canonicalize_file_name(const char *);
#endif

__EMTERP_END
#endif
