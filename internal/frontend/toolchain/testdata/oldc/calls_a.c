#include "check.h"

extern greetings;
long time();
void narrow(long long);
int mixed(double, int);

long long (*address_of_widen(void))(long long);
int widen();
static int (*volatile in_data)() = widen;

void later(void) {}
int (*address_of_later())();

main(argc, argv)
char **argv;
{
  long (*pointer)() = time;
  greet();
  greet(1, 2);
  CHECK(greetings == 2);
  CHECK(sum(1, 10) == 10);
  CHECK(sum(3, 10, 20, 30) == 60);
  CHECK(sum(2, 10, 20) == 30);
  CHECK(widen(-5) == -10);
  CHECK(time(0) > 0 && pointer(0) > 0);
  CHECK(mixed(2.5, 4) == 10);
  CHECK((void *)in_data == address_of_widen() && in_data(4) == 8);
  CHECK((void *)address_of_later() == later);
  ignored();
  narrow(3);
  CHECK(greetings == 6);
  puts("ok");
}
