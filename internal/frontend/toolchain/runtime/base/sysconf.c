// libc's sysconf knows no limit on descriptors. The link sends calls here first.
#include "internal.h"
#include <sys/resource.h>

long __real_sysconf(int name);

long __wrap_sysconf(int name) {
  struct rlimit limit;
  return name == _SC_OPEN_MAX && getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : __real_sysconf(name);
}
