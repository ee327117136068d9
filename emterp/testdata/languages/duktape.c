// Evaluates its argument as JavaScript, with print and a blocking sleep.
#include <duktape.h>
#include <emscripten.h>

static duk_ret_t print(duk_context *js) {
  puts(duk_safe_to_string(js, 0));
  return 0;
}

static duk_ret_t sleep_ms(duk_context *js) {
  emscripten_sleep(duk_require_uint(js, 0));
  return 0;
}

int main(int argc, char **argv) {
  duk_context *js = duk_create_heap_default();
  duk_push_c_function(js, print, 1);
  duk_put_global_string(js, "print");
  duk_push_c_function(js, sleep_ms, 1);
  duk_put_global_string(js, "sleep");
  if (duk_peval_string(js, argv[argc - 1]) != 0) printf("uncaught %s\n", duk_safe_to_string(js, -1));
  duk_destroy_heap(js);
}
