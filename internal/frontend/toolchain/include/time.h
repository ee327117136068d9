/* Adds time zones to wasi-libc's <time.h>. */
#ifndef EMTERP_TIME_H
#define EMTERP_TIME_H
#include_next <time.h>
#include <emterp.h>
__EMTERP_BEGIN

#ifdef __EMTERP_POSIX
void tzset(void);
extern char *tzname[2];
#endif
#if defined(_XOPEN_SOURCE) || defined(_GNU_SOURCE) || defined(_BSD_SOURCE)
extern long timezone;
extern int daylight;
#endif
#ifdef __EMTERP_BSD
time_t timelocal(struct tm *);
#endif

__EMTERP_END
#endif
