int counter;
char buffer[4096];

void fill(void) {
  counter = 7;
  for (int i = 0; i < 4096; i++) buffer[i] = 'x';
}
