// Runs a mix of calls, objects, arrays and strings on Duktape, and sleeps between rounds.
#include <emscripten.h>
#include <stdio.h>

#include "duktape.h"

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "function tree(d) { return d ? {l: tree(d - 1), r: tree(d - 1)} : {}; }"
    "function count(t) { return t.l ? 1 + count(t.l) + count(t.r) : 1; }"
    "function round(r) {"
    "  var x = 0, words = [], i;"
    "  for (i = 1; i <= 6000; i++) x += (i & 7) * 0.5 - x / 1000;"
    "  for (i = 0; i < 60; i++) words.push('' + i * r * 7919 % 1000);"
    "  return fib(14) + count(tree(7)) + Math.floor(x) + words.sort().join().replace(/1/g, 'ab').length;"
    "}"
    "for (var sum = 0, r = 1; r <= 400; r++) { sum += round(r); sleep(); }"
    "sum";

static duk_ret_t script_sleep(duk_context *context) {
  emscripten_sleep(0);
  return 0;
}

int main(void) {
  duk_context *context = duk_create_heap_default();
  duk_push_c_function(context, script_sleep, 0);
  duk_put_global_string(context, "sleep");
  int failed = duk_peval_string(context, script);
  puts(duk_safe_to_string(context, -1));
  return failed;
}
