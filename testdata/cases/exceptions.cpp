// Sleeps inside a try, inside a catch, and in destructors while an exception unwinds.
#include <emscripten.h>
#include <exception>
#include <stdexcept>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

#define KEEP __attribute__((noinline))

static KEEP void nap(const char *where) {
  emscripten_sleep(1);
  printf("%s, %d in flight\n", where, std::uncaught_exceptions());
}

struct Guard {
  const char *name;
  ~Guard() { nap(name); }
};

// Its destructor throws and catches a second exception while the first unwinds.
struct Juggler {
  ~Juggler() {
    try {
      Guard guard{"juggler's guard"};
      throw 2.5;
    } catch (double value) {
      nap("juggler's catch");
      printf("juggled %g\n", value);
    }
  }
};

struct Coded {
  int code;
  virtual ~Coded() { nap("exception's destructor"); }
  explicit Coded(int code) : code(code) {}
};

// Coded is not the first base, so a catch of it adjusts the pointer.
struct Failure : std::runtime_error, Coded {
  explicit Failure(int code) : runtime_error("failure"), Coded(code) {}
};

static KEEP int descend(int depth) {
  Guard guard{"frame's guard"};
  volatile int on_stack[4] = {depth};
  if (depth == 0) throw Failure(7);
  return descend(depth - 1) + on_stack[0];
}

static KEEP void unwind_and_rethrow() {
  try {
    Juggler juggler;
    nap("try");
    descend(2);
  } catch (int) {
    puts("the wrong handler");
  } catch (const Coded &coded) {
    nap("catch");
    printf("code %d\n", coded.code);
    throw;
  }
}

static int compare(const void *, const void *) {
  nap("comparator");
  throw "from qsort";
}

template <class Expected, class Action> static void expect(const char *name, Action action) {
  try {
    action();
  } catch (const Expected &) {
    nap(name);
  }
}

int main() {
  std::exception_ptr kept;
  try {
    unwind_and_rethrow();
  } catch (...) {
    kept = std::current_exception();
  }
  nap("between");
  try {
    try {
      std::rethrow_exception(kept);
    } catch (const std::exception &) {
      std::throw_with_nested(std::logic_error("outer"));
    }
  } catch (const std::logic_error &outer) {
    expect<Failure>(outer.what(), [&] { std::rethrow_if_nested(outer); });
  }
  kept = nullptr;

  int pair[] = {2, 1};
  expect<const char *>("through C", [&] { qsort(pair, 2, sizeof *pair, compare); });
  expect<std::out_of_range>("at", [] { (void)std::vector<int>(1).at(1); });
  expect<std::bad_cast>("dynamic_cast", [] {
    std::logic_error error("");
    (void)dynamic_cast<Failure &>(static_cast<std::exception &>(error));
  });
}
