// A setjmp that cannot jump, so that engines without emterp's can run the same module.
#pragma once
typedef int jmp_buf[1];
#define setjmp(buffer) 0
#define longjmp(buffer, value) __builtin_trap()
#define _setjmp setjmp
#define _longjmp longjmp
