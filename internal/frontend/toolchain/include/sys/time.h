/* Adds interval timers to wasi-libc's <sys/time.h>. */
#ifndef EMTERP_SYS_TIME_H
#define EMTERP_SYS_TIME_H
#include_next <sys/time.h>
#include <emterp.h>
__EMTERP_BEGIN

#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2

struct itimerval {
  struct timeval it_interval, it_value;
};

int getitimer(int, struct itimerval *);
int setitimer(int, const struct itimerval *__restrict, struct itimerval *__restrict);
#ifdef __EMTERP_BSD
int futimes(int, const struct timeval[2]);
int lutimes(const char *, const struct timeval[2]);
#endif

__EMTERP_END
#endif
