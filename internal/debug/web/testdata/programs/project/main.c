#include "sides.h"

int main(int argc, char **argv) {
  struct sides sides = {left(), right()};
  return sides.left + sides.right + argc;
}
