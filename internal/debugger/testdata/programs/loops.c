// print: total; i; total * 2 + i; i % 3 == 0
int main(void) {
  int total = 0;
  int i = 0;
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
