// Containers, virtual calls, member pointers and static objects.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};
struct Named {
  std::string name;
  explicit Named(std::string n) : name(std::move(n)) {}
  virtual ~Named() { std::printf("drop %s\n", name.c_str()); }
  virtual std::string title() const { return name; }
};
struct Square : Shape, virtual Named {
  double side;
  explicit Square(double s) : Named("square with a name too long to be stored inline"), side(s) {}
  double area() const override { return side * side; }
  std::string title() const override { return name + " " + std::to_string(int(side)); }
};
struct Circle : Shape {
  double area() const override { return 3.14159; }
};

static Named global("global");
template <class T> struct Registry { static inline std::vector<T> items{1, 2, 3}; };

int main() {
  std::vector<std::unique_ptr<Shape>> shapes;
  for (int i = 4; i > 0; i--) shapes.push_back(i % 2 ? std::unique_ptr<Shape>(new Circle) : std::make_unique<Square>(i));
  double (Shape::*volatile measure)() const = &Shape::area;
  std::stable_sort(shapes.begin(), shapes.end(), [](auto &a, auto &b) { return a->area() < b->area(); });
  for (auto &s : shapes) {
    auto *named = dynamic_cast<Named *>(s.get());
    std::printf("%g %s\n", ((*s).*measure)(), named ? named->title().c_str() : "-");
  }
  std::map<std::string, int> ordered;
  std::unordered_map<int, long long> hashed;
  std::function<long long(int)> fib = [&](int n) { return n < 2 ? n : hashed.count(n) ? hashed[n] : hashed[n] = fib(n - 1) + fib(n - 2); };
  for (int i = 0; i < 80; i++) ordered[std::to_string(fib(i) % 7)] += Registry<int>::items[i % 3];
  static auto shared = std::make_shared<Named>("local static");
  for (auto &[key, n] : ordered) std::printf("%s=%d ", key.c_str(), n);
  std::printf("%lld\n", fib(80));
}
