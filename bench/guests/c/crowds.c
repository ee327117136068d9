// Loads of many threads.
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <unistd.h>

#include "load.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
static sem_t arrived;
static int is_open, (*ends)[2];

static pthread_t *start_all(int count, void *(*body)(void *)) {
  pthread_t *all = calloc(count, sizeof *all);
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 65536);
  sem_init(&arrived, 0, 0);
  for (intptr_t i = 0; i < count; i++) REQUIRE(!pthread_create(&all[i], &small, body, (void *)i));
  for (int i = 0; i < count; i++) sem_wait(&arrived);
  peak();
  return all;
}

static void join_all(pthread_t *all, int count) {
  for (int i = 0; i < count; i++) REQUIRE(!pthread_join(all[i], NULL));
}

static void *wait_at_gate(void *unused) {
  sem_post(&arrived);
  pthread_mutex_lock(&lock);
  while (!is_open) pthread_cond_wait(&opened, &lock);
  pthread_mutex_unlock(&lock);
  return NULL;
}

static void gate(int count) {
  pthread_t *all = start_all(count, wait_at_gate);
  is_open = 1;
  pthread_cond_broadcast(&opened);
  join_all(all, count);
}

static void *nap_often(void *index) {
  sem_post(&arrived);
  for (int i = 0; i < 10; i++) usleep(1000 + (intptr_t)index * 7919 % 10007);
  return NULL;
}

static void naps(int count) { join_all(start_all(count, nap_often), count); }

static void *pass_on(void *index) {
  intptr_t i = (intptr_t)index;
  sem_post(&arrived);
  for (char token, lap = 0; lap < 10; lap++) REQUIRE(read(ends[i][0], &token, 1) == 1 && write(ends[i + 1][1], &token, 1) == 1);
  return NULL;
}

// relay sends a byte ten times through a row of threads, each of which waits on its own pipe.
static void relay(int count) {
  ends = calloc(count + 1, sizeof *ends);
  for (int i = 0; i <= count; i++) REQUIRE(!pipe(ends[i]));
  pthread_t *all = start_all(count, pass_on);
  for (char token = 0, lap = 0; lap < 10; lap++) REQUIRE(write(ends[0][1], &token, 1) == 1 && read(ends[count][0], &token, 1) == 1);
  join_all(all, count);
}

static void *arrive(void *unused) { return unused; }

static void succession(int count) {
  pthread_t thread;
  for (int i = 0; i < count; i++) REQUIRE(!pthread_create(&thread, NULL, arrive, NULL) && !pthread_join(thread, NULL));
  peak();
}

int main(int argc, char **argv) {
  OFFER(gate);
  OFFER(naps);
  OFFER(relay);
  OFFER(succession);
  return 2;
}
