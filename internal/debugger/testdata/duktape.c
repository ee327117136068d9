// Prints the value of the script in its argument.
#include <stdio.h>

#include <duktape.c>

int main(int argc, char **argv) {
  duk_context *context = duk_create_heap_default();
  int failed = duk_peval_string(context, argv[1]);
  puts(duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
