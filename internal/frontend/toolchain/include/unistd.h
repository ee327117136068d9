/* Adds what wasi-libc leaves out of <unistd.h>. */
#ifndef EMTERP_UNISTD_H
#define EMTERP_UNISTD_H
#include_next <unistd.h>
#include <emterp.h>
__EMTERP_BEGIN

pid_t getppid(void);
uid_t getuid(void);
uid_t geteuid(void);
gid_t getgid(void);
gid_t getegid(void);
int fchdir(int);
int dup(int);
int dup2(int, int);
int chown(const char *, uid_t, gid_t);
int lchown(const char *, uid_t, gid_t);
int fchown(int, uid_t, gid_t);
pid_t fork(void) __EMTERP_UNSUPPORTED("processes are unsupported");

/* Programs ask for POSIX under #ifdef __linux__, and count on other systems to offer it even to strict
   ISO C. One that includes this header gets POSIX's usual additions to <stdio.h> and <string.h>. */
#ifndef __EMTERP_POSIX
struct _IO_FILE;
struct _IO_FILE *fdopen(int, const char *);
int fileno(struct _IO_FILE *);
ssize_t getline(char **__restrict, size_t *__restrict, struct _IO_FILE *__restrict);
ssize_t getdelim(char **__restrict, size_t *__restrict, int, struct _IO_FILE *__restrict);
char *strdup(const char *);
char *strndup(const char *, size_t);
#endif

__EMTERP_END
#endif
