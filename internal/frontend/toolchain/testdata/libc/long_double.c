// Nothing here does arithmetic on a long double, so only the formats show that the type is used.
#include <assert.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  char text[32];
  long double number;
  assert(sscanf("1.25", "%Lf", &number) == 1 && sprintf(text, "%.1Lf %Lg", 1.5L, number) > 0);
  assert(strcmp(text, "1.5 1.25") == 0);
  puts("ok");
}
