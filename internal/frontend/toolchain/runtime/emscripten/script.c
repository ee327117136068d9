// Scripts that are made at run time. Only a page or an ES module has the imports.
#include <emscripten.h>

#define EVAL(name) __attribute__((import_module("emterp.eval"), import_name(#name)))

EVAL(run_script) int __emterp_run_script(const char *script);
EVAL(run_script_string) char *__emterp_run_script_string(const char *script);

void emscripten_run_script(const char *script) { __emterp_run_script(script); }
int emscripten_run_script_int(const char *script) { return __emterp_run_script(script); }

char *emscripten_run_script_string(const char *script) {
  static char *last;
  char *text = __emterp_run_script_string(script);
  free(last);
  return last = text;
}
