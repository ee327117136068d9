// Throws through ten frames, each with a destructor, as: [THROWS].
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

static long destroyed;

struct Guard {
  ~Guard() { destroyed++; }
};

__attribute__((noinline)) static void descend(int depth) {
  Guard guard;
  if (depth == 1) throw std::runtime_error("bottom");
  if (depth > 1) descend(depth - 1);
}

int main(int argc, char **argv) {
  long caught = 0;
  for (int throws = argc > 1 ? std::atoi(argv[1]) : 1000; throws > 0; throws--) {
    try {
      descend(10);
    } catch (const std::exception &error) {
      caught += error.what()[0];
    }
  }
  std::printf("%ld %ld\n", caught, destroyed);
}
