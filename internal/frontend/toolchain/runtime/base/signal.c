// Signals that a program sends to itself.
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define BIT(number) (1ull << ((number) - 1))
#define UNCATCHABLE (BIT(SIGKILL) | BIT(SIGSTOP))
// Nothing could continue a stopped program, so the signals that stop one do nothing either.
#define HARMLESS (BIT(SIGCHLD) | BIT(SIGURG) | BIT(SIGWINCH) | BIT(SIGCONT) | BIT(SIGSTOP) | BIT(SIGTSTP) | BIT(SIGTTIN) | BIT(SIGTTOU))

static struct sigaction actions[_NSIG];
static sigset_t blocked, pending;

// SIG_IGN and SIG_ERR are these functions' addresses.
__EMTERP_DEFAULT void __SIG_IGN(int number) {}
__EMTERP_DEFAULT void __SIG_ERR(int number) { abort(); }

static int valid(int number) { return number > 0 && number < _NSIG; }

static int fail(int error) {
  errno = error;
  return -1;
}

static void deliver(int number) {
  struct sigaction action = actions[number];
  if (action.sa_handler == SIG_IGN) return;
  if (action.sa_handler == SIG_DFL) {
    if (number == SIGABRT) abort();
    if (!(BIT(number) & HARMLESS)) _Exit(128 + number);
    return;
  }
  if (action.sa_flags & SA_RESETHAND) actions[number] = (struct sigaction){0};
  sigset_t before = blocked;
  blocked |= (action.sa_mask | (action.sa_flags & SA_NODEFER ? 0 : BIT(number))) & ~UNCATCHABLE;
  if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(number, &(siginfo_t){.si_signo = number, .si_pid = getpid()}, NULL);
  } else {
    action.sa_handler(number);
  }
  blocked = before;
}

// abort runs the handler even if the signal is blocked.
void __emterp_handle_abort(void) {
  if (actions[SIGABRT].sa_handler == SIG_DFL || actions[SIGABRT].sa_handler == SIG_IGN) return;
  deliver(SIGABRT);
}

static int deliver_pending(void) {
  while (pending & ~blocked) {
    int number = __builtin_ctzll(pending & ~blocked) + 1;
    pending &= ~BIT(number);
    deliver(number);
  }
  return 0;
}

__EMTERP_DEFAULT int raise(int number) {
  if (!valid(number)) return number == 0 ? 0 : fail(EINVAL);
  pending |= BIT(number);
  return deliver_pending();
}

__EMTERP_DEFAULT int kill(pid_t pid, int number) { return pid == 0 || pid == getpid() ? raise(number) : fail(ESRCH); }

__EMTERP_DEFAULT int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (!valid(number) || (action && BIT(number) & UNCATCHABLE)) return fail(EINVAL);
  struct sigaction previous = actions[number];
  if (action) actions[number] = *action;
  if (old) *old = previous;
  return 0;
}

// The signal stays unblocked in its handler, which may then leave by longjmp.
__EMTERP_DEFAULT void (*signal(int number, void (*handler)(int)))(int) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_NODEFER}, old;
  return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

__EMTERP_DEFAULT int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
  sigset_t before = blocked;
  if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return fail(EINVAL);
  if (set) blocked = (how == SIG_BLOCK ? blocked | *set : how == SIG_UNBLOCK ? blocked & ~*set : *set) & ~UNCATCHABLE;
  if (old) *old = before;
  return deliver_pending();
}

struct __jmp_buf_tag *__emterp_save_mask(sigjmp_buf buffer, int save) {
  buffer->__has_mask = save;
  buffer->__mask = blocked;
  return buffer;
}

__EMTERP_DEFAULT void siglongjmp(sigjmp_buf buffer, int value) {
  if (buffer->__has_mask) sigprocmask(SIG_SETMASK, &buffer->__mask, NULL);
  longjmp(buffer, value);
}

__EMTERP_DEFAULT int sigpending(sigset_t *set) { return *set = pending, 0; }
__EMTERP_DEFAULT int sigemptyset(sigset_t *set) { return *set = 0, 0; }
__EMTERP_DEFAULT int sigfillset(sigset_t *set) { return *set = ~0ull, 0; }
__EMTERP_DEFAULT int sigaddset(sigset_t *set, int number) { return valid(number) ? (*set |= BIT(number), 0) : fail(EINVAL); }
__EMTERP_DEFAULT int sigdelset(sigset_t *set, int number) { return valid(number) ? (*set &= ~BIT(number), 0) : fail(EINVAL); }
__EMTERP_DEFAULT int sigismember(const sigset_t *set, int number) { return valid(number) ? (*set & BIT(number)) != 0 : fail(EINVAL); }
