// print: x; depth
static int x = 1, depth;

static void inner(int x) {
  depth = x;
}

static void measure(int depth) {
  x += depth;
  inner(x * 2);
}

int main(void) {
  measure(3);
  {
    static int x = 50;
    x++;
    measure(x);
  }
  inner(x);
  return 0;
}
