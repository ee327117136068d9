// Times that the clocks skip or repeat, and values of TZ that name no zone.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static time_t at_half_past_two(int month, int day, int is_summer) {
  return mktime(&(struct tm){.tm_year = 121, .tm_mon = month - 1, .tm_mday = day, .tm_hour = 2, .tm_min = 30, .tm_isdst = is_summer});
}

static long offset_in(const char *tz) {
  setenv("TZ", tz, 1);
  return localtime(&(time_t){0})->tm_gmtoff;
}

int main(void) {
  assert(localtime(&(time_t){0})->tm_hour == 0);
  assert(offset_in("Local") == 0 && offset_in("../../etc/localtime") == 0 && offset_in("No/Where") == 0);
  assert(offset_in("Europe/Paris") == 3600 && strcmp(tzname[1], "CEST") == 0 && timezone == -3600 && daylight);
  assert(at_half_past_two(3, 28, -1) == 1616895000);
  assert(at_half_past_two(10, 31, 1) == 1635640200 && at_half_past_two(10, 31, 0) == 1635643800);
  puts("ok");
}
