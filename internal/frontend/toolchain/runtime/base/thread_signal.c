// Signals belong to the whole program.
#include <signal.h>

#include "thread.h"

__EMTERP_DEFAULT int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) { return sigprocmask(how, set, old) ? errno : 0; }

__EMTERP_DEFAULT int pthread_kill(pthread_t thread, int number) { return raise(number) ? errno : 0; }
