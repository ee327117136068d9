#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <emscripten.h>
#include <iostream>
#include <map>
#include <memory>
#include <string>

struct Shape {
  virtual ~Shape() { std::cout << "gone\n"; }
  virtual int sides() const = 0;
};
struct Square : Shape {
  int sides() const override { return 4; }
};
static auto shape = std::unique_ptr<Shape>(new Square);

extern "C" EMSCRIPTEN_KEEPALIVE int sides() { return shape->sides(); }

int main() {
  std::map<std::string, int> counts{{"square", sides()}};
  std::cout << counts.at("square") << std::endl;
}
