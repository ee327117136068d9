// The destructors of C++'s thread_local objects.
#include <emterp.h>
#include <stdlib.h>

struct destructor {
  void (*run)(void *);
  void *object;
  struct destructor *older;
};
static _Thread_local struct destructor *newest;

__EMTERP_DEFAULT int __cxa_thread_atexit(void (*run)(void *), void *object, void *module) {
  struct destructor *added = malloc(sizeof *added);
  if (!added) return -1;
  *added = (struct destructor){run, object, newest};
  newest = added;
  return 0;
}

void __emterp_destroy_locals(void) {
  while (newest) {
    struct destructor next = *newest;
    free(newest);
    newest = next.older;
    next.run(next.object);
  }
}

_Noreturn void __real_exit(int);

// The linker sends calls of exit here, since these objects go before any static one.
__EMTERP_DEFAULT _Noreturn void __wrap_exit(int status) {
  __emterp_destroy_locals();
  __real_exit(status);
}
