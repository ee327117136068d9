/* Adds what wasi-libc leaves out of <stdio.h>, or declares as deprecated. */
#ifndef EMTERP_STDIO_H
#define EMTERP_STDIO_H
#define tmpfile __wasi_tmpfile
#define tmpnam __wasi_tmpnam
#define tempnam __wasi_tempnam
#include_next <stdio.h>
#undef tmpfile
#undef tmpnam
#undef tempnam
#include <emterp.h>
__EMTERP_BEGIN

#ifndef L_tmpnam
#define L_tmpnam 20
#define TMP_MAX 10000
#endif
FILE *tmpfile(void);
char *tmpnam(char *);

#ifdef __EMTERP_POSIX
#ifndef P_tmpdir
#define P_tmpdir "/tmp"
#endif
FILE *popen(const char *, const char *);
int pclose(FILE *);
void flockfile(FILE *);
int ftrylockfile(FILE *);
void funlockfile(FILE *);
#endif
#ifdef __EMTERP_XSI
char *tempnam(const char *, const char *);
#endif

__EMTERP_END
#endif
