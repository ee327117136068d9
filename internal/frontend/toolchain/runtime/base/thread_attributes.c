// The attributes of threads. Those of scheduling are kept, and have no effect.
#include "thread.h"

#define OF(attr) ((struct attributes *)(attr))
// Only arrays and variables whose address is taken lie on this stack.
enum { DEFAULT_STACK = 512 << 10 };

__EMTERP_DEFAULT int pthread_attr_init(pthread_attr_t *attr) { return *OF(attr) = (struct attributes){.stack_size = DEFAULT_STACK}, 0; }
__EMTERP_DEFAULT int pthread_attr_destroy(pthread_attr_t *attr) { return 0; }

extern char __global_base;

// The main stack lies first in memory, and the static data begins where it ends.
__EMTERP_DEFAULT int pthread_getattr_np(pthread_t thread, pthread_attr_t *attr) {
  char *base = thread->stack_base ? thread->stack_base : &__global_base;
  *OF(attr) = (struct attributes){.stack = thread->stack_limit, .stack_size = base - (char *)thread->stack_limit, .detached = thread->detached};
  return 0;
}

static int set(int *field, int value, int largest) { return value < 0 || value > largest ? EINVAL : (*field = value, 0); }

__EMTERP_DEFAULT int pthread_attr_getdetachstate(const pthread_attr_t *attr, int *value) { return *value = OF(attr)->detached, 0; }
__EMTERP_DEFAULT int pthread_attr_setdetachstate(pthread_attr_t *attr, int value) { return set(&OF(attr)->detached, value, PTHREAD_CREATE_DETACHED); }
__EMTERP_DEFAULT int pthread_attr_getscope(const pthread_attr_t *attr, int *value) { return *value = OF(attr)->scope, 0; }
__EMTERP_DEFAULT int pthread_attr_setscope(pthread_attr_t *attr, int value) { return set(&OF(attr)->scope, value, PTHREAD_SCOPE_PROCESS); }
__EMTERP_DEFAULT int pthread_attr_getinheritsched(const pthread_attr_t *attr, int *value) { return *value = OF(attr)->inherits, 0; }
__EMTERP_DEFAULT int pthread_attr_setinheritsched(pthread_attr_t *attr, int value) { return set(&OF(attr)->inherits, value, PTHREAD_EXPLICIT_SCHED); }
__EMTERP_DEFAULT int pthread_attr_getschedpolicy(const pthread_attr_t *attr, int *value) { return *value = OF(attr)->policy, 0; }
__EMTERP_DEFAULT int pthread_attr_setschedpolicy(pthread_attr_t *attr, int value) { return set(&OF(attr)->policy, value, SCHED_RR); }
__EMTERP_DEFAULT int pthread_attr_getguardsize(const pthread_attr_t *attr, size_t *size) { return *size = OF(attr)->guard_size, 0; }
__EMTERP_DEFAULT int pthread_attr_setguardsize(pthread_attr_t *attr, size_t size) { return OF(attr)->guard_size = size, 0; }
__EMTERP_DEFAULT int pthread_attr_getstacksize(const pthread_attr_t *attr, size_t *size) { return *size = OF(attr)->stack_size, 0; }

__EMTERP_DEFAULT int pthread_attr_setstacksize(pthread_attr_t *attr, size_t size) {
  return size < PTHREAD_STACK_MIN || size > INT_MAX ? EINVAL : (OF(attr)->stack_size = size, 0);
}

__EMTERP_DEFAULT int pthread_attr_getstack(const pthread_attr_t *attr, void **stack, size_t *size) {
  *stack = OF(attr)->stack;
  return pthread_attr_getstacksize(attr, size);
}

__EMTERP_DEFAULT int pthread_attr_setstack(pthread_attr_t *attr, void *stack, size_t size) {
  OF(attr)->stack = stack;
  return pthread_attr_setstacksize(attr, size);
}

__EMTERP_DEFAULT int pthread_attr_getschedparam(const pthread_attr_t *attr, struct sched_param *param) {
  return param->sched_priority = OF(attr)->priority, 0;
}

__EMTERP_DEFAULT int pthread_attr_setschedparam(pthread_attr_t *attr, const struct sched_param *param) {
  return OF(attr)->priority = param->sched_priority, 0;
}

__EMTERP_DEFAULT int pthread_getschedparam(pthread_t thread, int *policy, struct sched_param *param) {
  *policy = SCHED_OTHER;
  return param->sched_priority = 0;
}

// As for a user who may not raise priorities.
__EMTERP_DEFAULT int pthread_setschedparam(pthread_t thread, int policy, const struct sched_param *param) {
  return policy != SCHED_OTHER ? EPERM : param->sched_priority ? EINVAL : 0;
}

__EMTERP_DEFAULT int sched_get_priority_min(int policy) { return policy == SCHED_OTHER ? 0 : 1; }
__EMTERP_DEFAULT int sched_get_priority_max(int policy) { return policy == SCHED_OTHER ? 0 : 99; }
