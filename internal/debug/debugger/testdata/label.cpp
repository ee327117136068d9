#include <cstdio>
#include <string>
#include <vector>
static std::string label(int floor) {
  const char *wing = "west";
  std::string room = "atrium";
  std::vector<int> doors = {4, 8, 15};
  return room + "/" + wing + "/" + std::to_string(floor + doors[1]);
}
int main() { std::puts(label(9).c_str()); }
