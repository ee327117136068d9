// A small interface, for measuring bindings: emterp's, Embind's with -DEMBIND, and none with -DPLAIN.
#include <emscripten.h>
#include <string>
#include <vector>

#ifdef EMBIND
#define EXPORTED
#else
#define EXPORTED EMSCRIPTEN_KEEPALIVE
#endif
#ifdef PLAIN
#define METHOD EMSCRIPTEN_KEEPALIVE
#else
#define METHOD
#endif

struct Point {
  float x, y;
};

class Counter {
public:
  METHOD explicit Counter(int start) : value(start) {}
  METHOD int add(int by) { return value += by; }

private:
  int value;
};

EXPORTED int add(int a, int b) { return a + b; }
EXPORTED Point midpoint(Point a, Point b) { return {(a.x + b.x) / 2, (a.y + b.y) / 2}; }
EXPORTED std::string greet(const std::string &name) { return "Hello, " + name; }
EXPORTED int sum(const std::vector<int> &values) {
  int total = 0;
  for (int value : values) total += value;
  return total;
}

#if defined EMBIND
#include <emscripten/bind.h>
EMSCRIPTEN_BINDINGS(bound) {
  emscripten::value_object<Point>("Point").field("x", &Point::x).field("y", &Point::y);
  emscripten::class_<Counter>("Counter").constructor<int>().function("add", &Counter::add);
  emscripten::register_vector<int>("Numbers");
  emscripten::function("add", &add);
  emscripten::function("midpoint", &midpoint);
  emscripten::function("greet", &greet);
  emscripten::function("sum", &sum);
}
#elif !defined PLAIN
#include <emterp/bind.h>
EMTERP_CLASS(Counter);

// These are for comparing with Export, which needs the names and the types of C.
extern "C" {
EXPORTED int c_add(int a, int b) { return a + b; }
EXPORTED int c_counter_add(void *counter, int by) { return static_cast<Counter *>(counter)->add(by); }
EXPORTED int c_first(const char *text) { return *text; }
EXPORTED int c_last(const unsigned char *data, size_t size) { return data[size - 1]; }
}
#endif
