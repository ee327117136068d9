/* The state of the bindings. Package bind and internal/browser/runtime/binding know its layout. */
#include <stdint.h>

struct {
  const char *thrown; /* the type of the exception that ended the last call, or null */
  char *what;
  uint32_t last_key;
  void *stopped;
  const void *trampolines;
  _Alignas(16) char scratch[16384];
} __emterp_state;

/* Only a program with a main has this. A library's constructors run by themselves. */
__attribute__((__weak__)) void __emterp_before_main(void);
__attribute__((__export_name__("__emterp_construct"))) void __emterp_construct(void) {
  if (__emterp_before_main) __emterp_before_main();
}

