// What the thunks need. This follows a source of the user's, so every name is a reserved one.
#include <exception>
#include <new>
#include <stdlib.h>
#include <string.h>
#include <typeinfo>

extern "C" struct {
  const char *__thrown;
  char *__what;
} __emterp_state;

#define __EMTERP_THUNK(name) extern "C" __attribute__((__export_name__(#name)))

#ifdef __cpp_exceptions
extern "C" std::type_info *__emterp_current_type() __asm__("__cxa_current_exception_type");

extern "C" inline __attribute__((__noinline__)) void __emterp_caught() {
  char *__what = nullptr;
  try {
    throw;
  } catch (const std::exception &__exception) {
    __what = strdup(__exception.what());
  } catch (const char *__text) {
    __what = __text ? strdup(__text) : nullptr;
  } catch (...) {
  }
  free(__emterp_state.__what);
  __emterp_state.__what = __what;
  // The type's name follows its table of virtual functions. This way needs no RTTI.
  __emterp_state.__thrown = reinterpret_cast<const char *const *>(__emterp_current_type())[1];
}

#define __EMTERP_TRY(...)                                                                                              \
  try {                                                                                                                \
    __VA_ARGS__;                                                                                                       \
    __emterp_state.__thrown = nullptr;                                                                                 \
  } catch (...) {                                                                                                      \
    __emterp_caught();                                                                                                 \
  }
#else
#define __EMTERP_TRY(...) __VA_ARGS__;
#endif

extern "C" __attribute__((__import_module__("emterp.bind"), __import_name__("release"))) void __emterp_release(unsigned);

namespace __emterp {
template <class _T> using type = _T;
template <class _T, unsigned long _N> using array = _T[_N];
template <class _R, class... _A> using function = _R(_A...);

template <class _T> void *address(_T &&__value) { return (void *)__builtin_addressof(__value); }

template <class _T> void drop(_T &__value) { __value.~_T(); }
template <class _T, unsigned long _N> void drop(_T (&__values)[_N]) {
  for (unsigned long __i = 0; __i < _N; __i++) ::__emterp::drop(__values[__i]);
}

template <class _T> void assign(_T &__to, const _T &__from) { __to = __from; }
template <class _T, unsigned long _N> void assign(_T (&__to)[_N], const _T (&__from)[_N]) {
  for (unsigned long __i = 0; __i < _N; __i++) ::__emterp::assign(__to[__i], __from[__i]);
}

// A function of the host's, which is told when the last copy has gone.
template <class _Call> struct closure {
  struct shared {
    unsigned __key, __copies;
  } *__shared;
  closure(unsigned __key) : __shared(new shared{__key, 1}) {}
  closure(const closure &__other) noexcept : __shared(__other.__shared) { __shared->__copies++; }
  ~closure() {
    if (--__shared->__copies) return;
    __emterp_release(__shared->__key);
    delete __shared;
  }
  template <class... _A> auto operator()(_A &&...__args) const -> decltype(_Call::call(static_cast<_A &&>(__args)..., 0)) {
    return _Call::call(static_cast<_A &&>(__args)..., __shared->__key);
  }
};
} // namespace __emterp
