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
int fchownat(int, const char *, uid_t, gid_t, int);
int pipe(int[2]);
unsigned alarm(unsigned);
int pause(void);
char *ttyname(int);
int ttyname_r(int, char *, size_t);

int getgroups(int, gid_t[]);
int setuid(uid_t);
int seteuid(uid_t);
int setgid(gid_t);
int setegid(gid_t);
pid_t getpgrp(void);
pid_t getpgid(pid_t);
pid_t getsid(pid_t);
int setpgid(pid_t, pid_t);
pid_t setsid(void);
pid_t tcgetpgrp(int);
int tcsetpgrp(int, pid_t);

/* These fail with ENOSYS. */
pid_t fork(void);
int execl(const char *, const char *, ...);
int execle(const char *, const char *, ...);
int execlp(const char *, const char *, ...);
int execv(const char *, char *const[]);
int execve(const char *, char *const[], char *const[]);
int execvp(const char *, char *const[]);
int fexecve(int, char *const[], char *const[]);

#ifdef __EMTERP_XSI
int lockf(int, int, off_t);
int nice(int);
void sync(void);
int setreuid(uid_t, uid_t);
int setregid(gid_t, gid_t);
pid_t setpgrp(void);
#endif

#ifdef __EMTERP_BSD
int pipe2(int[2], int);
int dup3(int, int, int);
int getpagesize(void);
char *getwd(char *);
int getdtablesize(void);
char *getpass(const char *);
int setgroups(size_t, const gid_t *);
int chroot(const char *);
pid_t vfork(void);
int daemon(int, int);
int execvpe(const char *, char *const[], char *const[]);
#endif

#ifdef _GNU_SOURCE
int setresuid(uid_t, uid_t, uid_t);
int setresgid(gid_t, gid_t, gid_t);
int getresuid(uid_t *, uid_t *, uid_t *);
int getresgid(gid_t *, gid_t *, gid_t *);
char *get_current_dir_name(void);
int euidaccess(const char *, int);
int eaccess(const char *, int);
#endif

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
