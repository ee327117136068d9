// Loads of exceptions.
#include <exception>
#include <stdexcept>
#include <vector>

#include "load.h"

static volatile int destroyed;

struct Guard {
  ~Guard() { destroyed = destroyed + 1; }
};

static KEEP void descend(int depth) {
  Guard guard;
  if (depth > 1) return descend(depth - 1);
  peak();
  throw std::runtime_error("the bottom");
}

static void deep(int depth) {
  try {
    descend(depth);
  } catch (const std::exception &) {
  }
  REQUIRE(destroyed == depth);
}

static void kept(int count) {
  std::vector<std::exception_ptr> all;
  for (int i = 0; i < count; i++) all.push_back(std::make_exception_ptr(i));
  peak();
  for (int i = 0; i < count; i++) {
    try {
      std::rethrow_exception(all[i]);
    } catch (int thrown) {
      REQUIRE(thrown == i);
    }
  }
}

int main(int argc, char **argv) {
  OFFER(deep);
  OFFER(kept);
  return 2;
}
