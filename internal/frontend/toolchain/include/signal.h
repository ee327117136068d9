/* Adds sigaction and signal masks to wasi-libc's <signal.h>. Signals come only from raise and kill. */
#ifndef EMTERP_SIGNAL_H
#define EMTERP_SIGNAL_H
#include_next <signal.h>
#include <emterp.h>
#ifdef __EMTERP_POSIX
/* wasi-libc's sigset_t is a byte, too small for a set. */
#include <__typedef_sigset_t.h>
#include <sys/select.h>
#include <sys/types.h>
#define sigset_t __emterp_sigset_t
__EMTERP_BEGIN

__extension__ typedef unsigned long long sigset_t;

typedef struct {
  int si_signo, si_errno, si_code;
  pid_t si_pid;
  uid_t si_uid;
  void *si_addr;
} siginfo_t;

struct sigaction {
  __extension__ union {
    void (*sa_handler)(int);
    void (*sa_sigaction)(int, siginfo_t *, void *);
  };
  sigset_t sa_mask;
  int sa_flags;
};

#define SIG_BLOCK 0
#define SIG_UNBLOCK 1
#define SIG_SETMASK 2
#define SA_NOCLDSTOP 1
#define SA_SIGINFO 4
#define SA_ONSTACK 8
#define SA_RESTART 16
#define SA_NODEFER 32
#define SA_RESETHAND 64

int sigaction(int, const struct sigaction *, struct sigaction *);
int sigprocmask(int, const sigset_t *, sigset_t *);
int sigpending(sigset_t *);
int sigemptyset(sigset_t *);
int sigfillset(sigset_t *);
int sigaddset(sigset_t *, int);
int sigdelset(sigset_t *, int);
int sigismember(const sigset_t *, int);
int kill(pid_t, int);

__EMTERP_END
#endif
#endif
