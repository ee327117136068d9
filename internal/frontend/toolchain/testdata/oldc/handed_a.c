// A function goes to one without a prototype, which takes it for another type.
#include <stdio.h>

extern void each();

static void show(int c) { putchar(c); }

int main(void) { each("ok\n", show); }
