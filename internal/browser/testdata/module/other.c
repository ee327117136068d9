#include <emscripten.h>

EMSCRIPTEN_KEEPALIVE void nap(void) { emscripten_sleep(1); }
EMSCRIPTEN_KEEPALIVE void leave(int status) { exit(status); }

int main(void) {
  emscripten_run_script("out(Module.greeting)");
  printf("%d %s ", emscripten_run_script_int("6 * 7"), emscripten_run_script_string("Module.greeting + '!'"));
  printf("%d\n", emscripten_run_script_string("undefined") == NULL);
  fflush(stdout);
  emscripten_sleep(1000000);
}
