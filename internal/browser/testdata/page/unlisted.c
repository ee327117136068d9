// Sleeps under a function that the test's whitelist lacks.
#include <emscripten.h>
#include <stdio.h>

__attribute__((noinline)) void forgotten(void) {
  emscripten_sleep(1);
  puts("woke");
}

int main(void) {
  forgotten();
  puts("done");
}
