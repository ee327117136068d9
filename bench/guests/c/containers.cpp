// Strings, containers, streams and virtual calls that could all throw, and never do, as: [ROUNDS].
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

struct Node {
  virtual ~Node() = default;
  virtual unsigned value(const std::map<std::string, unsigned> &names) const = 0;
};

struct Name : Node {
  std::string text;
  explicit Name(std::string text) : text(std::move(text)) {}
  unsigned value(const std::map<std::string, unsigned> &names) const override { return names.at(text); }
};

struct Sum : Node {
  std::vector<std::unique_ptr<Node>> terms;
  unsigned value(const std::map<std::string, unsigned> &names) const override {
    unsigned total = 0;
    for (const auto &term : terms) total = total * 31 + term->value(names);
    return total;
  }
};

static std::string nameOf(unsigned n) { return "a_rather_long_name_" + std::to_string(n % 64); }

static std::unique_ptr<Node> tree(int depth, unsigned &seed) {
  seed = seed * 1103515245 + 12345;
  if (depth == 0) return std::make_unique<Name>(nameOf(seed >> 16));
  auto sum = std::make_unique<Sum>();
  for (int i = 0; i < 3; i++) sum->terms.push_back(tree(depth - 1, seed));
  return sum;
}

int main(int argc, char **argv) {
  unsigned seed = 1, total = 0;
  for (int round = argc > 1 ? std::atoi(argv[1]) : 10; round > 0; round--) {
    std::map<std::string, unsigned> names;
    for (unsigned i = 0; i < 64; i++) names[nameOf(i)] = i * round;
    auto root = tree(7, seed);
    for (int i = 0; i < 3; i++) total += root->value(names);
    std::vector<std::string> words;
    std::unordered_map<std::string, int> counts;
    for (int i = 0; i < 1000; i++) counts[words.emplace_back(nameOf(total + i * i))]++;
    std::sort(words.begin(), words.end());
    std::ostringstream report;
    for (int i = 0; i < 100; i++) report << words[i * 10] << ' ' << counts[words[i * 10]] << '\n';
    total += report.str().size();
  }
  std::printf("%u\n", total);
}
