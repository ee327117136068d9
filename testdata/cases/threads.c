// Locks, conditions, keys, thread-local storage, a spin loop, sleeps and cancellation. The output is the same under any schedule.
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

enum { WORKERS = 4, JOBS = 60 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static sem_t room;
static int queued, taken, total, initialized;
static atomic_int destroyed, serial, mistakes, stop;
static atomic_llong sum;
static _Thread_local int own = 40, zeroed;
static int *addresses[WORKERS];

static void destroy(void *value) { destroyed += *(int *)value, free(value); }

static void initialize(void) {
  usleep(100);
  initialized++;
  pthread_key_create(&key, destroy);
}

static int next_job(void) {
  pthread_mutex_lock(&lock);
  while (taken == queued && taken < JOBS) pthread_cond_wait(&changed, &lock);
  int job = taken < JOBS ? ++taken : 0;
  pthread_mutex_unlock(&lock);
  return job;
}

static void *work(void *argument) {
  int number = (intptr_t)argument, *value = malloc(sizeof *value);
  pthread_once(&once, initialize);
  *value = number + 1, own += number, errno = 1000 + number, addresses[number] = &own;
  pthread_setspecific(key, value);
  serial += pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD;
  mistakes += *addresses[(number + 1) % WORKERS] != 40 + (number + 1) % WORKERS || errno != 1000 + number || zeroed++;
  pthread_barrier_wait(&barrier);
  for (int job; (job = next_job()); sem_post(&room)) {
    pthread_rwlock_wrlock(&table);
    int before = total;
    for (int i = 0; i < 300; i++) sum += i;
    sched_yield();
    total = before + job;
    pthread_rwlock_unlock(&table);
  }
  pthread_exit((void *)(intptr_t)own);
}

static int spin(void *result) {
  while (!stop) continue;
  return *(int *)result;
}

static void say(void *text) { puts(text); }

static void *sleep_for_ever(void *unused) {
  pthread_cleanup_push(say, "cancelled in a sleep");
  for (;;) sleep(1000);
  pthread_cleanup_pop(0);
}

static void *wait_for_ever(void *unused) {
  pthread_mutex_lock(&lock);
  pthread_cleanup_push(say, "cancelled in a wait");
  for (;;) pthread_cond_wait(&changed, &lock);
  pthread_cleanup_pop(0);
}

static void cancel(void *(*run)(void *)) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, NULL, run, NULL);
  usleep(100);
  pthread_cancel(thread);
  pthread_join(thread, &result);
  mistakes += result != PTHREAD_CANCELED;
}

int main(void) {
  pthread_t workers[WORKERS];
  own = 1, zeroed = 1;
  sem_init(&room, 0, 3);
  pthread_barrier_init(&barrier, NULL, WORKERS);
  for (intptr_t i = 0; i < WORKERS; i++) pthread_create(&workers[i], NULL, work, (void *)i);
  for (int i = 0; i < JOBS; i++) {
    sem_wait(&room);
    pthread_mutex_lock(&lock);
    queued++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
  }
  for (int i = 0; i < WORKERS; i++) {
    void *result;
    pthread_join(workers[i], &result);
    printf("%d ", (int)(intptr_t)result);
  }
  printf("total %d, sum %lld, once %d, destroyed %d, serial %d\n", total, (long long)sum, initialized, destroyed, serial);

  thrd_t spinner;
  int result = 7;
  struct timespec soon;
  thrd_create(&spinner, spin, &result);
  clock_gettime(CLOCK_REALTIME, &soon);
  soon.tv_nsec += soon.tv_nsec < 999000000 ? 100000 : 0;
  pthread_mutex_lock(&lock);
  printf("timed out %d\n", pthread_cond_timedwait(&changed, &lock, &soon) == ETIMEDOUT);
  pthread_mutex_unlock(&lock);
  stop = 1;
  thrd_join(spinner, &result);
  cancel(sleep_for_ever);
  cancel(wait_for_ever);
  printf("spinner %d, own %d, mistakes %d\n", result, own, mistakes);
}
