// Prices an order. Each call of price looks like any other, but waits for Go.
#include <emscripten.h>
#include <string.h>

EMTERP_IMPORT(price) int price(const char *item);

// Returns the total of a list of items with commas between, less a tenth for three or more.
EMSCRIPTEN_KEEPALIVE long long quote(char *items) {
  long long total = 0;
  int count = 0;
  for (char *item = strtok(items, ","); item; item = strtok(NULL, ","), count++) total += price(item);
  return count >= 3 ? total - total / 10 : total;
}
