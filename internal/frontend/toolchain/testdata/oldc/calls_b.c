greetings;

void greet(void) { greetings++; }

// Variable arguments, as they were before <stdarg.h>.
sum(count, a, b, c) { return a + (count > 1 ? b : 0) + (count > 2 ? c : 0); }

long long widen(long long n) { return 2 * n; }

long long (*address_of_widen(void))(long long) { return widen; }

int later();
int (*address_of_later())() { return later(), later; }

int mixed(int n, double x) { return n * x; }

double ignored(void) { return greetings++; }

narrow(n) {
  greetings += n;
  return;
}
