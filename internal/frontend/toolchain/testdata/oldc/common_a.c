#include "check.h"
#include <unistd.h>

int counter, preset, optind;
char buffer[4], after[4];
void fill(void);

int main(int argc, char **argv) {
  fill();
  CHECK(counter == 7);
  CHECK(preset == 42);
  CHECK(buffer[3] == 'x' && after[0] == 0);
  CHECK(optind == 1 && getopt(argc, argv, "") == -1);
  puts("ok");
}
