// Objects that are thread_local are destroyed at exit, newest first, and before any static one.
#include <emscripten.h>
#include <stdio.h>

struct Tally {
  const char *name;
  int count = 0;
  explicit Tally(const char *name) : name(name) { printf("%s begins\n", name); }
  ~Tally() {
    emscripten_sleep(1);
    printf("%s ends at %d\n", name, count);
  }
};

static Tally global("global");

static void visit() {
  thread_local Tally first("first"), second("second");
  static Tally later("later static");
  first.count++;
  second.count += 2;
  later.count += 3;
}

int main() {
  for (; global.count < 3; global.count++) {
    visit();
    emscripten_sleep(1);
  }
}
