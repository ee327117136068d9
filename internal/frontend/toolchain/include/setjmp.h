/* emterp replaces each call of these imports, so setjmp's caller must call the import itself. */
#ifndef _SETJMP_H
#define _SETJMP_H
#include <emterp.h>
__EMTERP_BEGIN

typedef struct __jmp_buf_tag {
  __extension__ unsigned long long __state[2], __mask;
  int __has_mask;
} jmp_buf[1];
typedef jmp_buf sigjmp_buf;

__EMTERP_BUILTIN(set_jump) int setjmp(jmp_buf) __attribute__((__returns_twice__));
__EMTERP_BUILTIN(long_jump) void longjmp(jmp_buf, int) __attribute__((__noreturn__));

struct __jmp_buf_tag *__emterp_save_mask(sigjmp_buf, int);
void siglongjmp(sigjmp_buf, int) __attribute__((__noreturn__));

#define setjmp setjmp
#define _setjmp setjmp
#define _longjmp longjmp
#define sigsetjmp(buffer, save_mask) setjmp(__emterp_save_mask(buffer, save_mask))

__EMTERP_END
#endif
