// What a conservative garbage collector needs to find its roots.
#include <emscripten.h>
#include <emscripten/stack.h>

__EMTERP_BUILTIN(copy_locals) size_t __emterp_copy_locals(void *buffer, size_t room);

// These are set while a fiber runs, in a program that has any.
extern __attribute__((weak)) void *__emterp_stack_base, *__emterp_stack_limit;
extern char __global_base;

static int on_fiber(void) { return &__emterp_stack_base && __emterp_stack_base; }

// The main stack lies first in memory, and the static data begins where it ends.
uintptr_t emscripten_stack_get_base(void) { return (uintptr_t)(on_fiber() ? __emterp_stack_base : &__global_base); }

uintptr_t emscripten_stack_get_end(void) { return on_fiber() ? (uintptr_t)__emterp_stack_limit : 0; }

uintptr_t emscripten_stack_get_current(void) {
  uintptr_t now;
  __asm__ volatile(".globaltype __stack_pointer, i32\nglobal.get __stack_pointer\nlocal.set %0" : "=r"(now));
  return now;
}

size_t emscripten_stack_get_free(void) { return emscripten_stack_get_current() - emscripten_stack_get_end(); }

void emscripten_scan_stack(em_scan_func func) { func((void *)emscripten_stack_get_current(), (void *)emscripten_stack_get_base()); }

void emscripten_scan_registers(em_scan_func func) {
  // The second copy has this function's own values too.
  enum { SPARE_WORDS = 8 };
  uint64_t words[__emterp_copy_locals(NULL, 0) / sizeof(uint64_t) + SPARE_WORDS];
  __emterp_copy_locals(words, sizeof words);
  func(words, (char *)words + sizeof words);
}
