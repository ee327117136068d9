// A console program that only prints. With -DROOTS it needs printf's floating point.
#include <math.h>
#include <stdio.h>

int main(void) {
  for (int i = 1; i <= 10; i++) {
    printf("%2d squared is %d\n", i, i * i);
#ifdef ROOTS
    printf("its root is %.3f\n", sqrt(i));
#endif
  }
}
