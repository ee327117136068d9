// Has several variables of one name, in a block and in a deep recursion.
static int descend(int n) {
  if (n == 0)
    return 0;
  return descend(n - 1) + 1;
}

int main(void) {
  int x = 1;
  x++;
  {
    int x = 50;
    descend(x * 6);
  }
  return x;
}
