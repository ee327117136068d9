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

void _start(void) {
  if (__wasi_init_tp) __wasi_init_tp();
  __wasm_call_ctors();
  int status = __main_void();
  __emterp_after_main(status);
  exit(status);
}
