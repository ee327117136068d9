/* JavaScript among C's statements. As in em_js.h, each piece is an import whose name is its code. Its arguments go as doubles. */
#ifndef EMTERP_EM_ASM_H
#define EMTERP_EM_ASM_H
#include <emterp.h>

#ifdef __cplusplus
extern "C++" {
template <class T> inline double __emterp_number(T value) { return (double)value; }
template <class T> inline double __emterp_number(T *pointer) { return (double)(unsigned long)pointer; }
inline double __emterp_number(__decltype(__nullptr)) { return 0; }
template <class R, class... T> inline R __emterp_pass(R (*script)(int, ...), T... values) { return script(sizeof...(T), __emterp_number(values)...); }
}
#define __EMTERP_PASS(...) __emterp_pass(__VA_ARGS__)
#else
/* Integers are of class 1 and floats of class 8. Anything else is taken for an address. */
#define __emterp_number(x) \
  ((double)__builtin_choose_expr(__builtin_classify_type(x) == 1 || __builtin_classify_type(x) == 8, (x), (unsigned long)(x)))

#define __EMTERP_NUMBERS_0(code)
#define __EMTERP_NUMBERS_1(code, a) , __emterp_number(a)
#define __EMTERP_NUMBERS_2(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_1(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_3(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_2(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_4(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_3(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_5(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_4(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_6(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_5(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_7(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_6(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_8(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_7(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_9(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_8(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_10(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_9(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_11(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_10(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_12(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_11(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_13(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_12(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_14(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_13(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_15(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_14(code, __VA_ARGS__)
#define __EMTERP_NUMBERS_16(code, a, ...) , __emterp_number(a) __EMTERP_NUMBERS_15(code, __VA_ARGS__)

#define __EMTERP_PICK(code, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, picked, ...) picked
#define __EMTERP_COUNT(...) __EMTERP_PICK(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0)
#define __EMTERP_PASS(...) __EMTERP_FIRST(__VA_ARGS__, 0)(__EMTERP_COUNT(__VA_ARGS__) __EMTERP_JOIN(__EMTERP_NUMBERS_, __EMTERP_COUNT(__VA_ARGS__))(__VA_ARGS__))
#define __EMTERP_FIRST(first, ...) first
#endif

#define __EMTERP_JOIN_(a, b) a##b
#define __EMTERP_JOIN(a, b) __EMTERP_JOIN_(a, b)

/* The symbol is the code too, so that those of different files cannot collide.
   In an unnamed namespace it is still an import, though clang would warn of it. */
#define __EMTERP_CALL_JS(result, name, text, ...) \
  __extension__({ \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wundefined-internal\"") \
    __attribute__((__import_module__("emterp.js"), __import_name__(#result ":" text))) extern result name(int, ...) __asm__(#result ":" text); \
    _Pragma("clang diagnostic pop") \
    __EMTERP_PASS(name, ##__VA_ARGS__); \
  })
#define __EMTERP_ASM(result, text, ...) __EMTERP_CALL_JS(result, __EMTERP_JOIN(__emterp_asm_, __COUNTER__), text, ##__VA_ARGS__)

#define EM_ASM(code, ...) __EMTERP_ASM(void, #code, ##__VA_ARGS__)
#define EM_ASM_INT(code, ...) __EMTERP_ASM(int, #code, ##__VA_ARGS__)
#define EM_ASM_DOUBLE(code, ...) __EMTERP_ASM(double, #code, ##__VA_ARGS__)
#define EM_ASM_PTR(code, ...) ((void *)__EMTERP_ASM(int, #code, ##__VA_ARGS__))
#define EM_ASM_ EM_ASM_INT
#define EM_ASM_ARGS EM_ASM_INT
#define EM_ASM_INT_V EM_ASM_INT
#define EM_ASM_DOUBLE_V EM_ASM_DOUBLE
/* Every thread runs on the page's own. */
#define MAIN_THREAD_EM_ASM EM_ASM
#define MAIN_THREAD_EM_ASM_INT EM_ASM_INT
#define MAIN_THREAD_EM_ASM_DOUBLE EM_ASM_DOUBLE
#define MAIN_THREAD_EM_ASM_PTR EM_ASM_PTR
#define MAIN_THREAD_ASYNC_EM_ASM EM_ASM

#endif
