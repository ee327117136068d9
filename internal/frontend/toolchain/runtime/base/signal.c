// Delivering and blocking signals.
#include "signals.h"
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define BIT SIGNAL_BIT
// Nothing could continue a stopped program, so the signals that stop one do nothing either.
#define HARMLESS (BIT(SIGCHLD) | BIT(SIGURG) | BIT(SIGWINCH) | BIT(SIGCONT) | BIT(SIGSTOP) | BIT(SIGTSTP) | BIT(SIGTTIN) | BIT(SIGTTOU))

struct sigaction __emterp_actions[_NSIG];
sigset_t __emterp_pending;

// SIG_IGN and SIG_ERR are these functions' addresses.
__EMTERP_DEFAULT void __SIG_IGN(int number) {}
__EMTERP_DEFAULT void __SIG_ERR(int number) { abort(); }

// An exit status cannot tell of a signal, so this says what a shell would.
static void die_of(int number) {
  if (number != SIGINT && number != SIGPIPE) {
    const char *name = strsignal(number);
    write(STDERR_FILENO, name, strlen(name));
    write(STDERR_FILENO, "\n", 1);
  }
  _Exit(128 + number);
}

static int deliver(int number) {
  struct sigaction action = __emterp_actions[number];
  if (action.sa_handler == SIG_IGN) return 0;
  if (action.sa_handler == SIG_DFL) {
    if (number == SIGABRT) abort();
    if (!(BIT(number) & HARMLESS)) die_of(number);
    return 0;
  }
  if (action.sa_flags & SA_RESETHAND) __emterp_actions[number] = (struct sigaction){0};
  sigset_t before = __emterp_blocked;
  __emterp_blocked |= (action.sa_mask | (action.sa_flags & SA_NODEFER ? 0 : BIT(number))) & ~UNCATCHABLE;
  if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(number, &(siginfo_t){.si_signo = number, .si_pid = getpid(), .si_uid = GUEST_ID}, NULL);
  } else {
    action.sa_handler(number);
  }
  __emterp_blocked = before;
  return action.sa_flags & SA_RESTART ? HANDLED : HANDLED | INTERRUPTED;
}

// abort runs the handler even if the signal is blocked.
void __emterp_handle_abort(void) {
  if (__emterp_actions[SIGABRT].sa_handler != SIG_DFL) deliver(SIGABRT);
}

int __emterp_deliver_pending(void) {
  int outcome = 0;
  for (sigset_t due; (due = pending_signals() & ~__emterp_blocked);) {
    int number = __builtin_ctzll(due) + 1;
    take_signal(number);
    outcome |= deliver(number);
  }
  return outcome;
}

__EMTERP_DEFAULT int raise(int number) {
  if (!is_signal(number)) return number == 0 ? 0 : result(EINVAL);
  add_signals(BIT(number));
  __emterp_deliver_pending();
  if (__emterp_pending & BIT(number) && __emterp_nudge_waits) __emterp_nudge_waits();
  return 0;
}

// The program leads a group of its own.
__EMTERP_DEFAULT int kill(pid_t pid, int number) { return pid == 0 || pid == getpid() || pid == -getpid() ? raise(number) : result(ESRCH); }
__EMTERP_DEFAULT int killpg(pid_t group, int number) { return group < 0 ? result(EINVAL) : kill(-group, number); }

__EMTERP_DEFAULT int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
  sigset_t before = __emterp_blocked;
  if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return result(EINVAL);
  if (set) __emterp_blocked = (how == SIG_BLOCK ? before | *set : how == SIG_UNBLOCK ? before & ~*set : *set) & ~UNCATCHABLE;
  if (old) *old = before;
  if (__emterp_watch_signals) __emterp_watch_signals();
  __emterp_deliver_pending();
  return 0;
}

struct __jmp_buf_tag *__emterp_save_mask(sigjmp_buf buffer, int save) {
  buffer->__has_mask = save;
  buffer->__mask = __emterp_blocked;
  return buffer;
}

__EMTERP_DEFAULT void siglongjmp(sigjmp_buf buffer, int value) {
  if (buffer->__has_mask) sigprocmask(SIG_SETMASK, &buffer->__mask, NULL);
  longjmp(buffer, value);
}

__EMTERP_DEFAULT int sigpending(sigset_t *set) {
  run_handlers();
  *set = pending_signals();
  return 0;
}

__EMTERP_DEFAULT int sigemptyset(sigset_t *set) { return *set = 0, 0; }
__EMTERP_DEFAULT int sigfillset(sigset_t *set) { return *set = ~0ull, 0; }
__EMTERP_DEFAULT int sigaddset(sigset_t *set, int number) { return is_signal(number) ? (*set |= BIT(number), 0) : result(EINVAL); }
__EMTERP_DEFAULT int sigdelset(sigset_t *set, int number) { return is_signal(number) ? (*set &= ~BIT(number), 0) : result(EINVAL); }
__EMTERP_DEFAULT int sigismember(const sigset_t *set, int number) { return is_signal(number) ? (*set & BIT(number)) != 0 : result(EINVAL); }
