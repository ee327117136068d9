/* Fibers: contexts with their own C stacks that take turns. A fiber is known by its address, so it must not move. */
#ifndef EMTERP_FIBER_H
#define EMTERP_FIBER_H
#include <emscripten/emscripten.h>
#include <stddef.h>
__EMTERP_BEGIN

typedef struct emscripten_fiber_s {
  void *stack_base, *stack_limit;
  em_arg_callback_func entry;
  void *user_data;
} emscripten_fiber_t;

/* The Asyncify stacks go unused: emterp keeps a stopped fiber's frames itself. entry must not return. */
void emscripten_fiber_init(emscripten_fiber_t *fiber, em_arg_callback_func entry, void *arg, void *c_stack, size_t c_stack_size,
                           void *asyncify_stack, size_t asyncify_stack_size);
void emscripten_fiber_init_from_current_context(emscripten_fiber_t *fiber, void *asyncify_stack, size_t asyncify_stack_size);

/* The running fiber's C stack, or two null pointers on the program's own. */
extern void *__emterp_stack_base, *__emterp_stack_limit;
__EMTERP_BUILTIN(fiber_swap) void __emterp_fiber_swap(emscripten_fiber_t *from, emscripten_fiber_t *to);

/* This is always inlined, so that no list needs to name it. */
static __inline__ __attribute__((__always_inline__, __nodebug__)) void emscripten_fiber_swap(emscripten_fiber_t *from,
                                                                                             emscripten_fiber_t *to) {
  from->stack_base = __emterp_stack_base;
  from->stack_limit = __emterp_stack_limit;
  __emterp_stack_base = to->stack_base;
  __emterp_stack_limit = to->stack_limit;
  __emterp_fiber_swap(from, to);
}

__EMTERP_END
#endif
