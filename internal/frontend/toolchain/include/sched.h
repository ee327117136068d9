/* There is one processor, and one policy. */
#ifndef EMTERP_SCHED_H
#define EMTERP_SCHED_H
#include <emterp.h>
#include_next <sched.h>
__EMTERP_BEGIN

#ifndef SCHED_OTHER
#define SCHED_OTHER 0
#define SCHED_FIFO 1
#define SCHED_RR 2

struct sched_param {
  int sched_priority;
};
int sched_get_priority_max(int);
int sched_get_priority_min(int);
#endif

__EMTERP_END
#endif
