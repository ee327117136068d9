// Runs its argument as JavaScript, and prints the value or what was thrown. With -DBLOCKING the script
// has print and a blocking sleep.
#include <stdio.h>

#include <duktape.c>

#ifdef BLOCKING
#include <emscripten.h>

static duk_ret_t print(duk_context *context) {
  puts(duk_safe_to_string(context, 0));
  return 0;
}

static duk_ret_t sleep_ms(duk_context *context) {
  emscripten_sleep(duk_require_uint(context, 0));
  return 0;
}
#endif

int main(int argc, char **argv) {
  duk_context *context = duk_create_heap_default();
#ifdef BLOCKING
  duk_push_c_function(context, print, 1);
  duk_put_global_string(context, "print");
  duk_push_c_function(context, sleep_ms, 1);
  duk_put_global_string(context, "sleep");
#endif
  int failed = duk_peval_string(context, argv[1]);
  if (failed) fputs("uncaught ", stdout);
  puts(duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
