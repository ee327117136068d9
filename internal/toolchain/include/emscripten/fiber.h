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
__EMTERP_BUILTIN(fiber_swap) void emscripten_fiber_swap(emscripten_fiber_t *from, emscripten_fiber_t *to);

__EMTERP_END
#endif
