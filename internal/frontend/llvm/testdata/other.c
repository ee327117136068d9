// The second half of features.c.
#include <stdio.h>

int table[] = {1, 2, 3}, *inner = &table[2], original = 9;
extern int renamed __attribute__((alias("original")));
static __attribute__((noinline)) int private(int x) { return x * x; }
int unprototyped(int a, double b) { return private(a) + (int)b; }
int twin(int) __attribute__((alias("private")));
int replaced(void) { return 2; }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
