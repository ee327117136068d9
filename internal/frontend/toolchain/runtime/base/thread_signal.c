// The signals of one thread.
#include "signals.h"

__EMTERP_DEFAULT int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) { return sigprocmask(how, set, old) ? errno : 0; }

__EMTERP_DEFAULT int pthread_kill(pthread_t thread, int number) {
  if (!is_signal(number)) return number == 0 ? 0 : EINVAL;
  if (thread->ended) return 0;
  sigset_t signal = SIGNAL_BIT(number), own_mask = __emterp_self->blocked;
  if (__emterp_actions[number].sa_handler == SIG_DFL && !(thread->blocked & signal)) {
    // It acts on the whole program, and need not wait for a thread that is busy.
    __emterp_self->blocked = ~signal;
    raise(number);
    __emterp_self->blocked = own_mask;
    return 0;
  }
  thread->pending |= signal;
  if (thread == __emterp_self) {
    __emterp_deliver_pending();
  } else {
    __emterp_interrupt(thread);
  }
  return 0;
}
