// print: n; calls; n - 1 < calls
static int calls;

static int fibonacci(int n) {
  calls++;
  if (n < 2)
    return n;
  return fibonacci(n - 1) + fibonacci(n - 2);
}

static void count_down(int n) {
  if (n > 0)
    count_down(n - 1);
  calls--;
}

int main(void) {
  calls = fibonacci(4);
  count_down(2);
  return 0;
}
