// Debian builds compiler-rt's 128-bit remainder with a stack protector, which its wasi-libc lacks.
#include <emterp.h>

// The low byte is zero, so that no string can overrun the guard and leave it as it was.
__EMTERP_DEFAULT unsigned long __stack_chk_guard = 0xff0ad700;

__EMTERP_DEFAULT void __stack_chk_fail(void) { __builtin_trap(); }
