// Runs a script that keeps Duktape's interpreter, strings, regular expressions and collector busy.
// With an argument it leaves out the thrown errors, so that it needs no longjmp.
#include <stdio.h>
#include <duktape.c>

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "var words = [], sum = 0, caught = 0;"
    "for (var i = 0; i < 3000; i++) words.push({key: (i * 7919 % 1009).toString(16), weight: Math.sqrt(i)});"
    "words.sort(function (a, b) { return a.key < b.key ? -1 : a.key > b.key ? 1 : a.weight - b.weight; });"
    "var text = JSON.stringify(words.slice(0, 500)).replace(/[a-f]+/g, function (s) { return s.toUpperCase(); });"
    "for (i = 0; i < 100000; i++) sum = (sum * 31 + text.charCodeAt(i % text.length)) | 0;"
    "if (throws) for (i = 0; i < 100; i++) try { null.x; } catch (e) { caught += e.message.length; }"
    "[fib(22), sum, caught, JSON.parse('[1.5e300]')[0], new Date(1e12).toISOString()].join(' ')";

int main(int argc, char **argv) {
  duk_context *ctx = duk_create_heap_default();
  duk_push_boolean(ctx, argc == 1);
  duk_put_global_string(ctx, "throws");
  int failed = duk_peval_string(ctx, script);
  puts(duk_safe_to_string(ctx, -1));
  duk_destroy_heap(ctx);
  return failed;
}
