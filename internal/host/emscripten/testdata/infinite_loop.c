// A simulated infinite loop never returns, even from inside another; main's stack stays valid.
#include <emscripten.h>

static void second(void) { puts("second"), emscripten_cancel_main_loop(); }

static void first(void *text) {
  puts(text);
  emscripten_cancel_main_loop();
  emscripten_set_main_loop(second, 0, 1);
  puts("not reached");
}

int main(void) {
  char text[] = "first";
  emscripten_set_main_loop_arg(first, text, 0, 1);
  puts("not reached");
}
