// All that crosses in C++.
#include <array>
#include <emscripten.h>
#include <emterp/bind.h>
#include <functional>
#include <memory>
#include <stdexcept>
#include <stdlib.h>
#include <string>
#include <string_view>
#include <vector>
#define API EMSCRIPTEN_KEEPALIVE

static int blocks;
void *operator new(size_t size) {
  void *block = malloc(size);
  return block ? (blocks++, block) : throw std::bad_alloc();
}
void operator delete(void *block) noexcept { blocks -= !!block, free(block); }
void operator delete(void *block, size_t) noexcept { operator delete(block); }
API int live_blocks() { return blocks; }

namespace geo {
enum class Unit : unsigned char { Inch, Metre = 200 };

struct Named {
  virtual ~Named() = default;
  std::string name = "nameless";
};

class Shape : public virtual Named {
public:
  virtual double area() const = 0;
  virtual std::string describe() const { return name + " of " + std::to_string(int(area())); }
  Unit unit = Unit::Metre;
};

struct Tagged {
  int tag() const { return secret; }

private:
  int secret = 42;
};

class Square : public Tagged, public Shape {
public:
  explicit Square(double side) : side(side) {
    if (side < 0) throw std::invalid_argument("a side cannot be negative");
  }
  Square(double side, const std::string &called) : Square(side) { name = called; }
  double area() const override { return side * side; }
  Square &grow(double by) { return side += by, *this; }
  static Square unit_square() { return Square(1); }
  static int corners() { return 4; }
  double side;
};
} // namespace geo
EMTERP_CLASS(geo::Named);
EMTERP_CLASS(geo::Shape);
EMTERP_CLASS(geo::Tagged);
EMTERP_CLASS(geo::Square);

class Counter {
public:
  int add(int by) { return value += by; }
  int add(const std::string &digits) { return add(std::stoi(digits)); }
  int count_slowly(int times, std::vector<std::string> &log) {
    while (times--) emscripten_sleep(1), log.push_back("reached the number " + std::to_string(++value));
    return value;
  }
  void watch(std::function<bool(const std::string &, Counter &)> watcher) { this->watcher = watcher; }
  bool notify() { return watcher && watcher("changed", *this); }
  int value = 0;

private:
  std::function<bool(const std::string &, Counter &)> watcher;
};
EMTERP_CLASS(Counter);

class Scene {
public:
  void adopt(std::unique_ptr<geo::Shape> shape) { shapes.push_back(std::move(shape)); }
  geo::Shape &at(size_t i) { return *shapes.at(i); }
  std::unique_ptr<geo::Shape> release_last() {
    auto last = std::move(shapes.back());
    return shapes.pop_back(), std::move(last);
  }
  geo::Shape *last() { return shapes.back().get(); }
  void each(std::function<void(geo::Shape &)> visit) {
    for (auto &shape : shapes) visit(*shape);
  }
  Counter visits;

private:
  std::vector<std::unique_ptr<geo::Shape>> shapes;
};
EMTERP_CLASS(Scene);

struct Tree {
  std::string label;
  std::vector<Tree> children;
  std::array<int, 2> span;
};

API std::string greet(const std::string &name) { return "Hello, " + name; }
API void append(std::string &text, std::string_view more) { text += more; }
API std::vector<int> doubled(std::vector<int> values) {
  for (int &value : values) value *= 2;
  return values;
}
API Tree wrap(const Tree &child) { return {"above " + child.label, {child}, {child.span[1], child.span[0]}}; }
API double area_of(const geo::Shape *shape) { return shape ? shape->area() : -1; }
API std::unique_ptr<geo::Shape> make_shape(double side) { return std::make_unique<geo::Square>(side); }
API std::vector<geo::Square> enlarged(std::vector<geo::Square> squares) {
  for (auto &square : squares) square.grow(1);
  return squares;
}
API std::string edited(std::function<std::vector<std::string>(std::string &)> edit) {
  std::string text = "a text that is long enough";
  for (const auto &word : edit(text)) text += word;
  return text;
}

static Tree shown;
API void relabel(const std::string &label) { shown.label = label; }
API std::string show(std::function<void(Tree &)> look) { return look(shown), shown.label; }

struct Oops {};
API void raise_one(int kind) {
  if (kind == 0) throw Oops();
  if (kind == 1) throw 7;
  if (kind == 2) throw "plain text";
}
