// The parts of C++'s library that need the system or exceptions, with sleeps among open files and folders.
#include <chrono>
#include <emscripten.h>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

namespace fs = std::filesystem;
using namespace std::chrono_literals;

static void files() {
  const fs::path top = fs::temp_directory_path() / "tree";
  for (int size = 0; size < 12; size++) {
    fs::path folder = top / std::to_string(size % 3) / std::to_string(size);
    fs::create_directories(folder);
    std::ofstream(folder / "leaf") << std::string(size, '*');
  }
  fs::copy_file(top / "2/11/leaf", top / "copy");
  fs::resize_file(top / "copy", 4);
  fs::create_symlink("copy", top / "link");
  std::cout << fs::canonical(top / "link").filename() << ' ' << std::ifstream(top / "link").rdbuf() << '\n';

  std::uintmax_t bytes = 0;
  for (const auto &entry : fs::recursive_directory_iterator(top)) {
    if (entry.is_regular_file()) bytes += entry.file_size();
    emscripten_sleep(1);
  }
  std::cout << bytes << " bytes in " << fs::remove_all(top) << " entries\n";
  try {
    (void)fs::file_size(top);
  } catch (const fs::filesystem_error &error) {
    std::cout << error.path1().filename() << " is gone: " << (error.code() == std::errc::no_such_file_or_directory) << '\n';
  }
}

static void streams() {
  std::istringstream input("12 twelve");
  input.exceptions(std::ios::failbit);
  try {
    for (int n; input >> n;) std::cout << n << '\n';
  } catch (const std::ios::failure &) {
    std::cout << "not a number\n";
  }
}

int main() {
  auto start = std::chrono::steady_clock::now();
  emscripten_sleep(2000);
  std::cout << std::boolalpha << (std::chrono::steady_clock::now() - start) / 1s << " s\n";
  files();
  streams();
}
