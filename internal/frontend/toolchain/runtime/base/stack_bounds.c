// The bounds of the C stack of the running thread or fiber. Only a program that has one links this.
#include <emterp.h>
#include <stdint.h>

__EMTERP_BUILTIN(fiber_overflow) _Noreturn void __emterp_fiber_overflow(void);

void *__emterp_stack_base, *__emterp_stack_limit;

// What a leaf function of libc may use below the stack pointer.
enum { RED_ZONE = 128 };

// After linking, every function that moved the stack pointer calls this instead. A pointer that was not
// on that stack is left alone: the host has abandoned its fiber.
__attribute__((export_name("__emterp_set_stack_pointer"))) void __emterp_set_stack_pointer(uintptr_t next) {
  uintptr_t now, base = (uintptr_t)__emterp_stack_base, limit = (uintptr_t)__emterp_stack_limit;
  __asm__ volatile(".globaltype __stack_pointer, i32\nglobal.get __stack_pointer\nlocal.set %0" : "=r"(now));
  if (now > limit && now <= base && (next < limit + RED_ZONE || next > base)) __emterp_fiber_overflow();
  __asm__ volatile("local.get %0\nglobal.set __stack_pointer" : : "r"(next));
}
