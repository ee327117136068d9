/* Adds sigaction, signal masks and waiting to wasi-libc's <signal.h>. */
#ifndef EMTERP_SIGNAL_H
#define EMTERP_SIGNAL_H
#include_next <signal.h>
#include <emterp.h>
#ifdef __EMTERP_POSIX
#include <__typedef_sigset_t.h>
#include <sys/select.h>
#include <sys/types.h>
__EMTERP_BEGIN

union sigval {
  int sival_int;
  void *sival_ptr;
};

typedef struct {
  int si_signo, si_errno, si_code;
  pid_t si_pid;
  uid_t si_uid;
  void *si_addr;
  int si_status;
  union sigval si_value;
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
#define SI_USER 0
#define SA_NOCLDSTOP 1
#define SA_NOCLDWAIT 2
#define SA_SIGINFO 4
#define SA_ONSTACK 8
#define SA_RESTART 16
#define SA_NODEFER 32
#define SA_RESETHAND 64

int sigaction(int, const struct sigaction *, struct sigaction *);
int siginterrupt(int, int);
int sigprocmask(int, const sigset_t *, sigset_t *);
int sigpending(sigset_t *);
int sigemptyset(sigset_t *);
int sigfillset(sigset_t *);
int sigaddset(sigset_t *, int);
int sigdelset(sigset_t *, int);
int sigismember(const sigset_t *, int);
int sigsuspend(const sigset_t *);
int sigwait(const sigset_t *, int *);
int sigwaitinfo(const sigset_t *, siginfo_t *);
int sigtimedwait(const sigset_t *, siginfo_t *, const struct timespec *);
int kill(pid_t, int);
int killpg(pid_t, int);
int pthread_sigmask(int, const sigset_t *, sigset_t *);
int pthread_kill(pthread_t, int);

__EMTERP_END
#endif
#endif
