/* The bounds of the running fiber's C stack, or of the main one. It grows down from its base to its end. */
#ifndef EMSCRIPTEN_STACK_H
#define EMSCRIPTEN_STACK_H
#include <emterp.h>
#include <stddef.h>
#include <stdint.h>
__EMTERP_BEGIN

uintptr_t emscripten_stack_get_base(void);
uintptr_t emscripten_stack_get_end(void);
uintptr_t emscripten_stack_get_current(void);
size_t emscripten_stack_get_free(void);

__EMTERP_END
#endif
