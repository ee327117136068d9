// The threads of <threads.h>, on those of POSIX.
#include <threads.h>

#include "thread.h"

// In WebAssembly an int and a pointer are one type, so the two kinds of start functions are too.
__EMTERP_DEFAULT int thrd_create(thrd_t *thread, thrd_start_t run, void *argument) {
  return pthread_create(thread, NULL, (void *(*)(void *))(void *)run, argument) ? thrd_nomem : thrd_success;
}

__EMTERP_DEFAULT _Noreturn void thrd_exit(int result) { pthread_exit((void *)(intptr_t)result); }

__EMTERP_DEFAULT int thrd_detach(thrd_t thread) { return pthread_detach(thread) ? thrd_error : thrd_success; }

__EMTERP_DEFAULT int thrd_join(thrd_t thread, int *result) {
  void *value;
  if (pthread_join(thread, &value)) return thrd_error;
  if (result) *result = (intptr_t)value;
  return thrd_success;
}
