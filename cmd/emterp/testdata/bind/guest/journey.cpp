// A program with a main, which its host both serves and calls.
#include <emscripten.h>
#include <emterp.h>
#include <stdio.h>
#include <string>

struct Step {
  int length;
};
struct Position {
  int x, y;
};
EMTERP_IMPORT(advance) Step advance(Position *at, Step wanted);

static std::string title = "a title that a constructor has made";

EMSCRIPTEN_KEEPALIVE std::string retitle(const std::string &more) { return title += more; }

int main() {
  Position at = {0, 0};
  for (int i = 1; i <= 3; i++) {
    int taken = advance(&at, {i}).length;
    emscripten_sleep(taken);
  }
  printf("%s: %d\n", title.c_str(), at.x);
}
