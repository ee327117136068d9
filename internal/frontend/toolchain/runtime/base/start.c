// A program's entry point. With libc's, the linker would run constructors and exit handlers around
// every exported function.
#include <emterp.h>
#include <stdlib.h>

void __wasm_call_ctors(void);
int __main_void(void);
// Recent versions of wasi-libc set up their one thread here.
__EMTERP_DEFAULT void __wasi_init_tp(void);
// The event loop's version of this is linked only with the functions that schedule callbacks.
__EMTERP_DEFAULT void __emterp_after_main(int status) {}

// It is inlined, so that no list has to name it.
static inline __attribute__((__always_inline__)) void construct(void) {
  static char constructed;
  if (constructed) return;
  constructed = 1;
  if (__wasi_init_tp) __wasi_init_tp();
  __wasm_call_ctors();
}

// Bindings call this, since their calls may come before main.
void __emterp_before_main(void) { construct(); }

void _start(void) {
  construct();
  int status = __main_void();
  __emterp_after_main(status);
  exit(status);
}
