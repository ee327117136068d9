// print: operation; value; a; b; **indirect; table; a + b
static int add(int a, int b) { return a + b; }

static int subtract(int a, int b) {
  return a - b;
}

static int (*operation)(int, int);
static int (*table[2])(int, int) = {add, subtract};
static int value = 5, *direct = &value, **indirect = &direct;

int main(void) {
  for (int i = 0; i < 2; i++) {
    operation = table[i];
    **indirect = operation(value, 2);
  }
  return 0;
}
