// What a thread has even in a program that never starts another: its identity, its cleanups and its keys.
#include <string.h>

#include "thread.h"

struct __pthread __emterp_main_thread = {.id = 1}, *__emterp_self = &__emterp_main_thread;

__EMTERP_DEFAULT pthread_t pthread_self(void) { return __emterp_self; }
__EMTERP_DEFAULT int pthread_equal(pthread_t a, pthread_t b) { return a == b; }

// Nothing forks, so the handlers never run.
__EMTERP_DEFAULT int pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void)) { return 0; }

__EMTERP_DEFAULT int pthread_setname_np(pthread_t thread, const char *name) {
  if (strlen(name) >= sizeof thread->name) return ERANGE;
  strcpy(thread->name, name);
  return 0;
}

__EMTERP_DEFAULT int pthread_getname_np(pthread_t thread, char *name, size_t size) {
  if (size < sizeof thread->name) return ERANGE;
  strcpy(name, thread->name);
  return 0;
}

__EMTERP_DEFAULT int pthread_setcancelstate(int state, int *old) {
  if (state != PTHREAD_CANCEL_ENABLE && state != PTHREAD_CANCEL_DISABLE) return EINVAL;
  if (old) *old = __emterp_self->cancel_state;
  __emterp_self->cancel_state = state;
  if (__emterp_self->cancelled && state == PTHREAD_CANCEL_ENABLE) __emterp_interrupt(__emterp_self);
  return 0;
}

__EMTERP_DEFAULT int pthread_setcanceltype(int type, int *old) {
  if (type != PTHREAD_CANCEL_DEFERRED && type != PTHREAD_CANCEL_ASYNCHRONOUS) return EINVAL;
  if (old) *old = __emterp_self->cancel_type;
  __emterp_self->cancel_type = type;
  return 0;
}

__EMTERP_DEFAULT void pthread_testcancel(void) { heed_cancel(); }

void __emterp_push_cleanup(struct __emterp_cleanup *cleanup, void (*run)(void *), void *argument) {
  *cleanup = (struct __emterp_cleanup){run, argument, __emterp_self->cleanups};
  __emterp_self->cleanups = cleanup;
}

void __emterp_pop_cleanup(int runs) {
  struct __emterp_cleanup *cleanup = __emterp_self->cleanups;
  __emterp_self->cleanups = cleanup->__older;
  if (runs) cleanup->__run(cleanup->__argument);
}

static struct {
  int taken;
  void (*destroy)(void *);
} keys[PTHREAD_KEYS_MAX];

__EMTERP_DEFAULT int pthread_key_create(pthread_key_t *key, void (*destroy)(void *)) {
  for (int i = 0; i < PTHREAD_KEYS_MAX; i++) {
    if (keys[i].taken) continue;
    keys[i].taken = 1, keys[i].destroy = destroy;
    *key = i;
    return 0;
  }
  return EAGAIN;
}

static int is_key(pthread_key_t key) { return key < PTHREAD_KEYS_MAX && keys[key].taken; }

__EMTERP_DEFAULT int pthread_key_delete(pthread_key_t key) {
  if (!is_key(key)) return EINVAL;
  keys[key].taken = 0;
  for (struct __pthread *thread = &__emterp_main_thread; thread; thread = thread->next)
    if (thread->values) thread->values[key] = NULL;
  return 0;
}

__EMTERP_DEFAULT void *pthread_getspecific(pthread_key_t key) {
  return key < PTHREAD_KEYS_MAX && __emterp_self->values ? __emterp_self->values[key] : NULL;
}

__EMTERP_DEFAULT int pthread_setspecific(pthread_key_t key, const void *value) {
  if (!is_key(key)) return EINVAL;
  if (!__emterp_self->values && !(__emterp_self->values = calloc(PTHREAD_KEYS_MAX, sizeof value))) return ENOMEM;
  __emterp_self->values[key] = (void *)value;
  return 0;
}

void __emterp_destroy_values(void) {
  void **values = __emterp_self->values;
  for (int round = 0, any = values != NULL; any && round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
    any = 0;
    for (int key = 0; key < PTHREAD_KEYS_MAX; key++) {
      void *value = values[key];
      if (!value || !keys[key].destroy) continue;
      values[key] = NULL, any = 1;
      keys[key].destroy(value);
    }
  }
  free(values);
  __emterp_self->values = NULL;
}
