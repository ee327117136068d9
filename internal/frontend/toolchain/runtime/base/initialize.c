// A library's entry point.
#include <emterp.h>
#include <stdio.h>

void __wasm_call_ctors(void);
__EMTERP_DEFAULT void __wasi_init_tp(void);
// Null unless the library prints.
extern __EMTERP_DEFAULT char __stdout_FILE;

void _initialize(void) {
  if (__wasi_init_tp) __wasi_init_tp();
  // A library may stay open for long, so its lines should not wait for the host to flush them.
  if (&__stdout_FILE) setvbuf((FILE *)&__stdout_FILE, NULL, _IOLBF, 0);
  __wasm_call_ctors();
}
