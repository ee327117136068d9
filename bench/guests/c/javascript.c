// Runs calls, objects, arrays, strings and arithmetic on Duktape, as: [ROUNDS [EVERY]]. A round has
// twenty ticks, and the script sleeps at every EVERY of them, beneath Duktape's interpreter loop.
#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

#include "duktape.h"

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "function tree(d) { return d ? {l: tree(d - 1), r: tree(d - 1)} : {}; }"
    "function count(t) { return t.l ? 1 + count(t.l) + count(t.r) : 1; }"
    "function work(r) {"
    "  var x = 0, words = [], i;"
    "  for (i = 1; i <= 300; i++) x += (i & 7) * 0.5 - x / 1000;"
    "  for (i = 0; i < 6; i++) words.push('' + i * r * 7919 % 1000);"
    "  return fib(8) + count(tree(3)) + Math.floor(x) + words.sort().join().replace(/1/g, 'ab').length;"
    "}"
    "(function () {"
    "  for (var sum = 0, tick = 1; tick <= 20 * rounds; tick++) { sum += work(tick); if (tick % every == 0) sleep(); }"
    "  return sum;"
    "})()";

static duk_ret_t script_sleep(duk_context *context) {
  emscripten_sleep(0);
  return 0;
}

int main(int argc, char **argv) {
  duk_context *context = duk_create_heap_default();
  duk_push_c_function(context, script_sleep, 0);
  duk_put_global_string(context, "sleep");
  duk_push_int(context, argc > 1 ? atoi(argv[1]) : 400);
  duk_put_global_string(context, "rounds");
  duk_push_int(context, argc > 2 ? atoi(argv[2]) : 20);
  duk_put_global_string(context, "every");
  int failed = duk_peval_string(context, script);
  puts(duk_safe_to_string(context, -1));
  return failed;
}
