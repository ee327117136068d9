// The C++ library's classes: sound ones in main, and then damaged ones.
#include <array>
#include <cstring>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

struct Shape {
  virtual ~Shape() {}
  int id = 1;
};
struct Named {
  virtual ~Named() {}
  const char *name = "disc";
};
namespace art {
struct Circle : Shape, Named {
  int radius = 5;
};
} // namespace art
struct Point {
  int x, y;
};
struct alignas(16) Aligned {
  char letter;
};

void look() {}

struct Everything {
  std::string text;
  std::string_view view;
  std::vector<std::string> words;
  std::vector<bool> bits;
  std::deque<int> both;
  std::list<int> chain;
  std::forward_list<int> forward;
  std::map<std::string, std::set<int>> nested;
  std::unordered_map<int, int> table;
  std::unique_ptr<Shape> shape;
  std::shared_ptr<Point> shared;
  std::optional<int> maybe;
  std::variant<int, char> either;
};

void damaged(Everything *all) {}

// First every byte is wrong. Then each word is a small number, or points among the others.
void damage() {
  static unsigned words[4096];
  Everything *all = new (words) Everything;
  std::memset(words, 0xab, sizeof words);
  for (unsigned seed = 1;;) {
    damaged(all);
    for (unsigned &word : words) {
      seed = seed * 1664525 + 1013904223;
      word = seed >> 30 ? (unsigned)&words[seed >> 16 & 63] : seed >> 16 & 3;
    }
  }
}

int main() {
  std::string brief = "atrium", lengthy = "a string that is too long to lie inline", blank;
  std::wstring wide = L"wïde";
  std::u16string utf16 = u"sixteen";
  std::string_view view = std::string_view(lengthy).substr(2, 6);
  std::vector<int> doors = {4, 8, 15}, none, many(100000);
  many[99999] = 7;
  std::vector<bool> bits = {true, false, true};
  std::vector<std::string> words = {"one", "two"};
  std::array<int, 3> triple = {1, 2, 3};
  std::deque<int> both;
  for (int i = 0; i < 1500; i++)
    both.push_front(i);
  std::list<int> chain = {1, 2, 3};
  std::forward_list<double> forward = {1.5, 2.5};
  std::map<std::string, int> ages = {{"bob", 42}, {"ann", 31}};
  std::multimap<int, double> twice = {{1, 0.5}, {1, 1.5}};
  std::set<int> primes = {7, 2, 5, 3};
  std::multiset<char> letters = {'b', 'a', 'b'};
  std::unordered_map<int, std::string> names = {{3, "three"}};
  std::unordered_set<long long> seen = {9};
  std::pair<int, std::string> couple = {1, "x"};
  std::tuple<int, char, double> mixed = {1, 'c', 2.5};
  std::stack<int> pile;
  pile.push(6);
  std::priority_queue<int> best;
  best.push(2);
  std::unique_ptr<Point> owned(new Point{1, 2}), unowned;
  std::shared_ptr<Point> shared = std::make_shared<Point>(Point{3, 4}), again = shared;
  std::weak_ptr<Point> weak = shared, expired = std::make_shared<Point>();
  std::optional<int> some = 5, nothing;
  std::variant<int, std::string> either = "right";
  std::map<int, Aligned> aligned = {{1, {'a'}}};
  std::set<int> crowd(both.begin(), both.end());
  auto door = doors.begin() + 1;
  auto age = ages.begin();
  auto link = chain.begin();
  auto name = names.begin();
  auto prime = primes.begin();
  auto middle = both.begin() + 700;
  auto onward = forward.begin();
  std::vector<int> *pointer = &doors, &reference = doors;
  art::Circle circle;
  Named *named = &circle;
  std::unique_ptr<Shape> shape(new art::Circle);
  for (int each : doors)
    look();
  doors[1] = 16;
  doors.push_back(23);
  look();
  damage();
}
