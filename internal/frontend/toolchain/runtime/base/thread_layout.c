// Where the thread-local variables lie. Code adds each one's offset to the global __tls_base.
#include <stddef.h>

static _Thread_local char example;
static char placeholder[2];

// After linking, this shows what the linker has taken for an offset.
__attribute__((export_name("__emterp_locals_example"))) char *__emterp_locals_example(void) { return &example; }

// These are then made to return the address and the size of the main thread's.
__attribute__((export_name("__emterp_locals_start"))) char *__emterp_locals_start(void) { return placeholder; }
__attribute__((export_name("__emterp_locals_size"))) size_t __emterp_locals_size(void) { return (size_t)(placeholder + 1); }
