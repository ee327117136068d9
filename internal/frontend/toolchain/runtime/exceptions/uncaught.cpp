// Reports an exception that ends the program. This is linked only into programs that can throw.
#include "trail.h"
#include <cxxabi.h>
#include <exception>
#include <stdlib.h>
#include <typeinfo>

extern "C" {
// The engine demangles the type, which spares every program the code for that.
[[noreturn]] __EMTERP_BUILTIN(uncaught) void __emterp_report_uncaught(const char *type, const char *what, const uint32_t *sites, uint32_t count);

// The linker sends calls of std::terminate to the wrapper.
[[noreturn]] void __real__ZSt9terminatev() noexcept;

// The engine calls this when an exception has left the outermost frame.
[[noreturn]] void __emterp_uncaught(void *exception) {
  abi::__cxa_begin_catch(exception);
  __real__ZSt9terminatev();
}

// Where an exception meets noexcept, clang calls std::terminate without making it the current one.
[[noreturn]] void __wrap__ZSt9terminatev() noexcept {
  if (void *exception = __emterp_in_flight()) abi::__cxa_begin_catch(exception);
  __real__ZSt9terminatev();
}
}

[[noreturn]] static void report_uncaught() {
  const std::type_info *type = abi::__cxa_current_exception_type();
  if (!type) abort();
  __emterp_freeze_trails(1);
  const std::exception *standard = nullptr;
  try {
    throw;
  } catch (const std::exception &caught) {
    standard = &caught; // it lives on, since the catch that made it current never ends
  } catch (...) {
  }
  __emterp_freeze_trails(0); // Go may call a library again
  const trail *trail = __emterp_last_trail();
  uint32_t count = trail && trail->count > 0 ? trail->count - 1 : 0;
  __emterp_report_uncaught(type->name(), standard ? standard->what() : nullptr, count ? trail->sites + 1 : nullptr, count);
}

// It runs before the program's constructors, which may throw or set a handler of their own.
__attribute__((constructor(101))) static void install_report() { std::set_terminate(report_uncaught); }
