// The program's name, without its folder.
#include "internal.h"
#include <stdlib.h>

static const char *name;

static const char *last_part(const char *path) { return strrchr(path, '/') ? strrchr(path, '/') + 1 : path; }

// The libraries' messages use this, since a program may have its own getprogname.
const char *__emterp_program_name(void) {
  size_t count, size;
  if (name) return name;
  if (__wasi_args_sizes_get(&count, &size) || count == 0) return "";
  uint8_t **arguments = malloc(count * sizeof *arguments + size);
  if (!arguments || __wasi_args_get(arguments, (uint8_t *)(arguments + count))) return "";
  return name = last_part((char *)arguments[0]);
}

__EMTERP_DEFAULT const char *getprogname(void) { return __emterp_program_name(); }
__EMTERP_DEFAULT void setprogname(const char *path) { name = last_part(path); }
