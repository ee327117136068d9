// Local time, in the zone that TZ names. The host knows the zones.
#include "internal.h"
#include <stdlib.h>
#include <time.h>

enum { HOUR = 3600, DAY = 24 * HOUR, YEAR = 365 * DAY, NAME_SIZE = 16 };

struct zone {
  int32_t offset, is_summer;
  char name[NAME_SIZE];
};

__EMTERP_BUILTIN(time_zone) int __emterp_time_zone(const char *tz, size_t length, time_t time, struct zone *zone);

// libc's own, since many programs define a timegm that calls mktime.
long long __tm_to_secs(const struct tm *fields);
struct tm *__gmtime_r(const time_t *time, struct tm *out);

__EMTERP_DEFAULT char *tzname[2] = {"UTC", "UTC"};
__EMTERP_DEFAULT long timezone;
__EMTERP_DEFAULT int daylight;

static const char *current_tz(void) {
  const char *tz = getenv("TZ");
  return tz ? tz : "";
}

static struct zone zone_at(time_t time) {
  struct zone zone = {.name = "UTC"};
  const char *tz = current_tz();
  if (*tz) __emterp_time_zone(tz, strlen(tz), time, &zone);
  return zone;
}

// Returns a copy of a zone's name that lasts, since a struct tm points to it.
static char *intern(const char *text) {
  static struct name {
    struct name *next;
    char text[NAME_SIZE];
  } utc = {NULL, "UTC"}, *names = &utc;
  for (struct name *name = names; name; name = name->next) {
    if (strcmp(name->text, text) == 0) return name->text;
  }
  struct name *name = malloc(sizeof *name);
  if (!name) return "";
  name->next = names;
  names = name;
  return strcpy(name->text, text);
}

// Finds the nearest time within some years at which it is, or is not, summer time.
static int find_season(time_t near, int is_summer, int years, struct zone *found) {
  const time_t step = 7 * DAY - HOUR; // shorter than any season there has been
  for (time_t distance = 0; distance <= (time_t)years * YEAR; distance += step) {
    *found = zone_at(near - distance);
    if (found->is_summer != is_summer) *found = zone_at(near + distance);
    if (found->is_summer == is_summer) return 1;
  }
  return 0;
}

// Describes the zone as it is in these years, if TZ has changed.
static void update_globals(void) {
  static char *known;
  const char *tz = current_tz();
  if (strcmp(tz, known ? known : "") == 0) return;
  free(known);
  known = strdup(tz);
  time_t now = time(NULL);
  struct zone standard, summer;
  find_season(now, 0, 1, &standard);
  daylight = find_season(now, 1, 1, &summer);
  timezone = -standard.offset;
  tzname[0] = intern(standard.name);
  tzname[1] = daylight ? intern(summer.name) : tzname[0];
}

__EMTERP_DEFAULT void tzset(void) { update_globals(); }

// libc's localtime calls this.
struct tm *__localtime_r(const time_t *time, struct tm *out) {
  update_globals();
  struct zone zone = zone_at(*time);
  time_t shifted;
  if (__builtin_add_overflow(*time, zone.offset, &shifted) || !__gmtime_r(&shifted, out)) {
    errno = EOVERFLOW;
    return NULL;
  }
  out->tm_isdst = zone.is_summer;
  out->tm_gmtoff = zone.offset;
  out->tm_zone = intern(zone.name);
  return out;
}

__EMTERP_DEFAULT struct tm *localtime_r(const time_t *time, struct tm *out) { return __localtime_r(time, out); }

// Returns the offset from UTC of a time on the wall. One that the clocks skipped or repeated is read
// with the offset from before the change, unless is_summer asks for the other.
static int offset_of(time_t wall, int is_summer) {
  struct zone before = zone_at(wall - DAY), after = zone_at(wall + DAY);
  int fits_before = zone_at(wall - before.offset).offset == before.offset;
  int fits_after = zone_at(wall - after.offset).offset == after.offset;
  struct zone zone = fits_before || !fits_after ? before : after;
  if (is_summer < 0 || zone.is_summer == is_summer || !*current_tz()) return zone.offset;
  struct zone season;
  if (find_season(wall - zone.offset, is_summer, 8, &season)) return season.offset;
  return zone.offset + (is_summer ? HOUR : -HOUR);
}

__EMTERP_DEFAULT time_t mktime(struct tm *fields) {
  struct tm normal;
  time_t wall = __tm_to_secs(fields);
  time_t time = wall - offset_of(wall, fields->tm_isdst > 0 ? 1 : fields->tm_isdst);
  if (!__localtime_r(&time, &normal)) return -1;
  *fields = normal;
  return time;
}
