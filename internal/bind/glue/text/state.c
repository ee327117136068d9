/* The state of the bindings. Package bind and internal/browser/runtime/binding know its layout. */
#include <stdint.h>

struct {
  const char *thrown; /* the type of the exception that ended the last call, or null */
  char *what;
  uint32_t last_key;
  void *stopped;
  const void *trampolines;
  uint32_t has_exited;
  _Alignas(16) char scratch[16384];
} __emterp_state;
