// Sleeps for no time, as often as its argument says.
#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  for (int left = atoi(argv[1]); left > 0; left--) emscripten_sleep(0);
  puts("awake");
}
