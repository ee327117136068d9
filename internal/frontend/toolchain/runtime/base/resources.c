// Limits and priorities. A program reads back what it sets, but only emterp's own limits hold it.
#include "internal.h"
#include <sys/resource.h>

// The stack lies first in memory, so it ends where the data begins.
extern char __global_base;

static struct rlimit limits[RLIM_NLIMITS];
static unsigned changed;

static struct rlimit limit_of(int resource) {
  if (changed >> resource & 1) return limits[resource];
  rlim_t limit = resource == RLIMIT_NOFILE ? MAX_DESCRIPTORS : resource == RLIMIT_STACK ? (uintptr_t)&__global_base : RLIM_INFINITY;
  return (struct rlimit){resource == RLIMIT_CORE ? 0 : limit, limit};
}

__EMTERP_DEFAULT int getrlimit(int resource, struct rlimit *limit) {
  if ((unsigned)resource >= RLIM_NLIMITS) return result(EINVAL);
  *limit = limit_of(resource);
  return 0;
}

__EMTERP_DEFAULT int setrlimit(int resource, const struct rlimit *limit) {
  if ((unsigned)resource >= RLIM_NLIMITS || limit->rlim_cur > limit->rlim_max) return result(EINVAL);
  if (limit->rlim_max > limit_of(resource).rlim_max) return result(EPERM);
  limits[resource] = *limit;
  changed |= 1 << resource;
  return 0;
}

__EMTERP_DEFAULT int getdtablesize(void) { return limit_of(RLIMIT_NOFILE).rlim_cur; }
__EMTERP_DEFAULT int getpagesize(void) { return sysconf(_SC_PAGESIZE); }

static int niceness;

static int set_niceness(long long value) {
  if (value < niceness) return EACCES;
  niceness = value < PRIO_MAX ? value : PRIO_MAX - 1;
  return 0;
}

static int check_target(int kind, id_t id) {
  if (kind < PRIO_PROCESS || kind > PRIO_USER) return EINVAL;
  return id == 0 || id == (kind == PRIO_USER ? GUEST_ID : getpid()) ? 0 : ESRCH;
}

__EMTERP_DEFAULT int getpriority(int kind, id_t id) { return result(check_target(kind, id)) ? -1 : niceness; }
__EMTERP_DEFAULT int setpriority(int kind, id_t id, int value) { return result(check_target(kind, id)) ? -1 : result(set_niceness(value)); }
__EMTERP_DEFAULT int nice(int step) { return set_niceness((long long)niceness + step) ? result(EPERM) : niceness; }
