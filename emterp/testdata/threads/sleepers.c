// Threads note the time whenever they wake. Three long sleeps are each ended early in another way.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void note(void *what) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  printf("%s at %lld.%09ld\n", (char *)what, (long long)now.tv_sec, now.tv_nsec);
}

static void *nap(void *name) {
  for (int i = 0; i < 20; i++) usleep(1000 + *(char *)name % 3 * 501), note(name);
  return NULL;
}

static void *await_change(void *unused) {
  pthread_mutex_lock(&lock);
  if (!pthread_cond_timedwait(&changed, &lock, &(struct timespec){time(NULL) + 100})) note("signalled");
  pthread_mutex_unlock(&lock);
  return NULL;
}

static void *sleep_long(void *unused) {
  pthread_cleanup_push(note, "cancelled");
  if (sleep(100)) note("interrupted");
  pthread_cleanup_pop(0);
  return NULL;
}

static void ignore(int number) {}

int main(void) {
  pthread_t all[8];
  signal(SIGUSR1, ignore);
  pthread_create(&all[0], NULL, await_change, NULL);
  for (int i = 1; i < 8; i++) pthread_create(&all[i], NULL, i < 3 ? sleep_long : nap, &"abcdefgh"[i]);
  usleep(5000), pthread_cond_signal(&changed);
  usleep(5000), pthread_cancel(all[1]);
  usleep(5000), pthread_kill(all[2], SIGUSR1);
  for (int i = 0; i < 8; i++) pthread_join(all[i], NULL);
}
