#include "internal.h"
#include <stdlib.h>

IF_LINKED void __emterp_handle_abort(void);

__EMTERP_DEFAULT void abort(void) {
  if (__emterp_handle_abort) __emterp_handle_abort();
  __builtin_trap();
}
