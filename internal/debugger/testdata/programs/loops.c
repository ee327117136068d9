// print: total; i; total * 2 + i; i % 3 == 0
static int count(int total, int i) { // as parameters, they have values on every line
  while (i < 4) {
    if (i == 1) {
      i++;
      continue;
    }
    total += i;
    i++;
  }
  do {
    total--;
  } while (total > 3);
  for (i = 0;; i++) {
    if (i > 1)
      break;
    total = i ? total * 2
              : total - 7;
  }
  return 0;
}

int main(void) {
  return count(0, 0);
}
