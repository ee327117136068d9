// This replaces libc's, which would only ask the host.
#include <emterp.h>
#include <sched.h>

// It is defined in a program that can start a thread.
__EMTERP_DEFAULT int __emterp_yield(void);

__EMTERP_DEFAULT int sched_yield(void) { return __emterp_yield ? __emterp_yield() : 0; }
