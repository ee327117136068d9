// Overruns an array into the pointer after it, and crashes much later.
struct list { int items[4]; int *total; } list;
int total, untouched = 7, many[100];

static void fill(int count) {
  int *item = list.items;
  for (int i = 0; i < count; i++)
    item[i] = 0;
}

int main(void) {
  list.total = &total;
  fill(5);
  for (int i = 0; i < 100000; i++) many[i % 100] = 44000 + i % 100;
  return *list.total + untouched;
}
