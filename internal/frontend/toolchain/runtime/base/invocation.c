// The variables that hold the program's name. wasi-libc leaves its own null.
#include "internal.h"
#include <stdlib.h>

__EMTERP_DEFAULT char *program_invocation_name = "", *program_invocation_short_name = "", *__progname = "";

__attribute__((constructor(60))) static void find_name(void) {
  size_t count, size;
  if (__wasi_args_sizes_get(&count, &size) || count == 0) return;
  char **arguments = malloc(count * sizeof *arguments + size);
  if (!arguments || __wasi_args_get((uint8_t **)arguments, (uint8_t *)(arguments + count))) return;
  char *slash = strrchr(arguments[0], '/');
  program_invocation_name = arguments[0];
  program_invocation_short_name = __progname = slash ? slash + 1 : arguments[0];
}
