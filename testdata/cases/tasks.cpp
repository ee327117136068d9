// std::thread and its kin, with exceptions that are under way in several threads at once.
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

static std::atomic<int> destroyed;

struct Local {
  int value = 10;
  ~Local() { destroyed += value; }
};
static thread_local Local local;

struct Napper {
  ~Napper() { std::this_thread::sleep_for(1ms); }
};

static int slow_constant() {
  static int value = (std::this_thread::sleep_for(1ms), ++destroyed);
  return value;
}

static std::string rethrown(int number) {
  local.value += number * slow_constant();
  try {
    try {
      Napper napper;
      throw std::runtime_error("error " + std::to_string(number));
    } catch (...) {
      std::this_thread::yield();
      throw;
    }
  } catch (const std::exception &error) {
    return error.what();
  }
}

int main() {
  std::vector<std::string> said(3);
  std::vector<std::thread> threads;
  for (int i = 0; i < 3; i++) threads.emplace_back([&said, i] { said[i] = rethrown(i); });
  for (auto &thread : threads) thread.join();
  std::printf("%s, %s, %s; destroyed %d\n", said[0].c_str(), said[1].c_str(), said[2].c_str(), destroyed.load());

  std::mutex mutex;
  std::shared_mutex shared;
  std::condition_variable changed;
  auto count = std::make_shared<int>(0);
  auto counter = std::async(std::launch::async, [&, count] {
    std::shared_lock reading(shared);
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return *count > 0; });
    return *count * 2;
  });
  std::printf("early %d\n", counter.wait_for(1ms) == std::future_status::timeout);
  {
    std::lock_guard lock(mutex);
    *count = 21;
  }
  changed.notify_one();
  std::printf("answer %d\n", counter.get());
  try {
    std::async(std::launch::async, [] { throw std::logic_error("passed on"); }).get();
  } catch (const std::logic_error &error) {
    std::puts(error.what());
  }
}
