// Fibers and the Emterpreter's coroutines, on the engine's contexts.
#include <emscripten/fiber.h>
#include <stdint.h>

__EMTERP_BUILTIN(fiber_init) void __emterp_fiber_init(emscripten_fiber_t *key, em_arg_callback_func entry, void *arg, void *stack_top);
__EMTERP_BUILTIN(fiber_drop) void __emterp_fiber_drop(emscripten_fiber_t *key);

void emscripten_fiber_init(emscripten_fiber_t *fiber, em_arg_callback_func entry, void *arg, void *c_stack, size_t c_stack_size,
                           void *asyncify_stack, size_t asyncify_stack_size) {
  void *top = (void *)(((uintptr_t)c_stack + c_stack_size) & ~(uintptr_t)15);
  *fiber = (emscripten_fiber_t){top, c_stack, entry, arg};
  __emterp_fiber_init(fiber, entry, arg, top);
}

void emscripten_fiber_init_from_current_context(emscripten_fiber_t *fiber, void *asyncify_stack, size_t asyncify_stack_size) {
  *fiber = (emscripten_fiber_t){__emterp_stack_base, __emterp_stack_limit};
}

// Added to every coroutine's stack: programs ask for a few kilobytes, less than printf alone takes.
enum { STACK_MARGIN = 64 << 10 };

struct coroutine {
  emscripten_fiber_t self, caller;
  em_arg_callback_func func;
  void *arg;
  int running, finished;
  char stack[];
};

static struct coroutine *current;

static _Noreturn void misuse(const char *message) {
  fputs(message, stderr);
  abort();
}

static void run_coroutine(void *arg) {
  struct coroutine *c = arg;
  c->func(c->arg);
  c->finished = 1;
  emscripten_fiber_swap(&c->self, &c->caller);
}

emscripten_coroutine emscripten_coroutine_create(em_arg_callback_func func, void *arg, int stack_size) {
  size_t size = (size_t)(stack_size > 0 ? stack_size : 0) + STACK_MARGIN;
  struct coroutine *c = malloc(sizeof *c + size);
  if (!c) return NULL;
  *c = (struct coroutine){.func = func, .arg = arg};
  emscripten_fiber_init(&c->self, run_coroutine, c, c->stack, size, NULL, 0);
  return c;
}

int emscripten_coroutine_next(emscripten_coroutine coroutine) {
  struct coroutine *c = coroutine, *outer = current;
  if (c->running) misuse("emscripten_coroutine_next: the coroutine is already running\n");
  current = c;
  c->running = 1;
  emscripten_fiber_swap(&c->caller, &c->self);
  c->running = 0;
  current = outer;
  if (!c->finished) return 1;
  __emterp_fiber_drop(&c->self);
  __emterp_fiber_drop(&c->caller);
  free(c);
  return 0;
}

void emscripten_yield(void) {
  if (!current) misuse("emscripten_yield was called outside a coroutine\n");
  emscripten_fiber_swap(&current->self, &current->caller);
}
