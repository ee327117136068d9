// A recursion that is ready for an error at every level, by setjmp or by return codes, as: [DEPTH].
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static int levels;

#ifdef RETURN_CODES
__attribute__((noinline)) static int fib(int n, int *result) {
  int first, second;
  if (n < 0) return 1;
  if (n < 2) return *result = n, 0;
  if (fib(n - 1, &first) || fib(n - 2, &second)) return levels++, 1;
  *result = first + second;
  return 0;
}

static int compute(int n) { return fib(n, &n) ? -1 : n; }
#else
static jmp_buf *handler;

__attribute__((noinline)) static int fib(int n) {
  jmp_buf here, *outer = handler;
  if (n < 0) longjmp(*outer, 1);
  if (setjmp(here)) {
    levels++;
    longjmp(*outer, 1);
  }
  handler = &here;
  int result = n < 2 ? n : fib(n - 1) + fib(n - 2);
  handler = outer;
  return result;
}

static int compute(int n) {
  static jmp_buf top;
  handler = &top;
  if (setjmp(top)) return -1;
  return fib(n);
}
#endif

int main(int argc, char **argv) {
  int result = compute(argc > 1 ? atoi(argv[1]) : 30);
  printf("%d %d\n", result, levels);
}
