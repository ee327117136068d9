#include <emscripten.h>

EMTERP_IMPORT(emscripten_force_exit) _Noreturn void __emterp_force_exit(int status);

void emscripten_force_exit(int status) {
  fflush(NULL);
  __emterp_force_exit(status);
}
