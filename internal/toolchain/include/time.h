/* Adds tzset to wasi-libc's <time.h>. Local time is always UTC. */
#ifndef EMTERP_TIME_H
#define EMTERP_TIME_H
#include_next <time.h>
#include <emterp.h>
__EMTERP_BEGIN

#ifdef __EMTERP_POSIX
void tzset(void);
#endif

__EMTERP_END
#endif
