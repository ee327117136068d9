#include <stdio.h>
#define CHECK(condition) ((condition) || printf("line %d: %s\n", __LINE__, #condition))
