// print: total; i; total * 2 + i; i % 3 == 0
static int total, i; // a local would hold garbage on the first line

int main(void) {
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
