// The unwinder under libc++abi. WebAssembly unwinds the stack itself, so this only throws, and lets each
// landing pad ask libc++abi which of its handlers matches.
#include "trail.h"
#include <stddef.h>
#include <unwind.h>

// Earlier compilers define the tag in every object that uses it.
#if __clang_major__ >= 22
__asm__(".globl __cpp_exception\n.tagtype __cpp_exception i32\n__cpp_exception:\n");
#endif

// A landing pad fills in the first two fields, calls _Unwind_CallPersonality, and reads the third.
_Thread_local struct _Unwind_Context {
  uintptr_t pad, table, handler;
} __wasm_lpad_context;

_Unwind_Reason_Code __gxx_personality_wasm0(int, _Unwind_Action, uint64_t, struct _Unwind_Exception *, struct _Unwind_Context *);
unsigned __cxa_uncaught_exceptions(void);

_Unwind_Reason_Code _Unwind_CallPersonality(struct _Unwind_Exception *exception) {
  enum { ABI_VERSION = 1 };
  __wasm_lpad_context.handler = 0;
  return __gxx_personality_wasm0(ABI_VERSION, _UA_SEARCH_PHASE, exception->exception_class, exception, &__wasm_lpad_context);
}

// libc++abi subtracts one as from a return address, and then counts the pads from one.
_Unwind_Word _Unwind_GetIP(struct _Unwind_Context *frame) { return frame->pad + 2; }
void *_Unwind_GetLanguageSpecificData(struct _Unwind_Context *frame) { return (void *)frame->table; }
_Unwind_Ptr _Unwind_GetRegionStart(struct _Unwind_Context *frame) { return 0; }
void _Unwind_SetIP(struct _Unwind_Context *frame, _Unwind_Word address) {}

// Register 0 is for the exception, which the pad already has.
void _Unwind_SetGR(struct _Unwind_Context *frame, int reg, _Unwind_Word value) {
  if (reg != 0) frame->handler = value;
}

void _Unwind_DeleteException(struct _Unwind_Exception *exception) {
  _Unwind_Exception_Cleanup_Fn destroy = exception->exception_cleanup;
  if (destroy) destroy(_URC_FOREIGN_EXCEPTION_CAUGHT, exception);
}

enum { TRAILS = 8 };
static _Thread_local struct trail trails[TRAILS];
static _Thread_local uint32_t throws;
static _Thread_local void *last_thrown;
static _Thread_local int frozen;

__attribute__((always_inline)) static inline struct trail *trail_of(void *exception) {
  for (int i = 0; i < TRAILS; i++)
    if (trails[i].exception == exception) return &trails[i];
  return NULL;
}

// Returns the oldest trail, but spares those of the exceptions that the one at depth interrupts.
static struct trail *spare_trail(uint32_t depth) {
  struct trail *oldest = NULL;
  for (struct trail *t = trails; t < trails + TRAILS; t++) {
    if (!t->exception) return t;
    if (t->depth >= depth && (!oldest || throws - t->throws > throws - oldest->throws)) oldest = t;
  }
  if (oldest) return oldest;
  for (struct trail *t = oldest = trails; t < trails + TRAILS; t++)
    if (throws - t->throws > throws - oldest->throws) oldest = t;
  return oldest;
}

_Unwind_Reason_Code _Unwind_RaiseException(struct _Unwind_Exception *exception) {
  last_thrown = exception;
  if (!frozen) {
    uint32_t depth = __cxa_uncaught_exceptions();
    struct trail *trail = trail_of(exception);
    if (!trail) trail = spare_trail(depth);
    trail->exception = exception;
    trail->throws = ++throws;
    trail->depth = depth;
    trail->count = 0;
  }
  enum { CXX_TAG = 0 };
  __builtin_wasm_throw(CXX_TAG, exception);
}

// Lowered code calls this for the throw, and for each frame that the exception reaches. It must call nothing.
void __emterp_unwound(void *exception, uint32_t site) {
  struct trail *trail = trail_of(exception);
  if (trail && trail->count <= MAX_SITES && !frozen) trail->sites[trail->count++] = site;
}

void *__emterp_in_flight(void) {
  uint32_t depth = __cxa_uncaught_exceptions();
  struct trail *newest = NULL;
  for (struct trail *t = trails; t < trails + TRAILS; t++)
    if (t->exception && t->depth == depth && (!newest || throws - t->throws < throws - newest->throws)) newest = t;
  return newest && depth > 0 ? newest->exception : NULL;
}

void __emterp_freeze_trails(int on) { frozen = on; }

const struct trail *__emterp_last_trail(void) { return trail_of(last_thrown); }
