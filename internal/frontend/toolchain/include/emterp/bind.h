/* Marks C++ classes for `emterp bind`. */
#ifndef EMTERP_BIND_H
#define EMTERP_BIND_H
#include <emterp.h>

#ifdef __cplusplus
/* Follows the definition of a class, outside any function: EMTERP_CLASS(Counter); */
#define EMTERP_CLASS(...) __EMTERP_CLASS(__COUNTER__, __VA_ARGS__)
/* The pointer keeps the name of an alias, which a template's argument loses. */
#define __EMTERP_CLASS(number, ...)                                                                                    \
  __attribute__((__used__)) static __VA_ARGS__ *__EMTERP_JOIN(__emterp_alias_, number);                                \
  __attribute__((__used__)) static ::__emterp::marker<__VA_ARGS__> __EMTERP_JOIN(__emterp_class_, number)
#define __EMTERP_JOIN(a, b) a##b

extern "C++" {
namespace __emterp {
template <class T> auto deletion(T *object) -> decltype(object->~T(), char());
long deletion(...);

/* The values put into the debug information what only the compiler knows of the class. */
template <class T, bool is_abstract = __is_abstract(T), bool has_default = __is_constructible(T), bool has_copy = __is_constructible(T, const T &),
          bool has_destructor = sizeof(deletion(static_cast<T *>(nullptr))) == 1>
struct marker {};
} // namespace __emterp
}
#endif

#endif
