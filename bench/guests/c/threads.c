// What threads cost, as: switch TIMES, or lock TIMES.
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

static sem_t turns[2];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long times, count;

static void *alternate(void *side) {
  for (long i = 0; i < times / 2; i++) {
    sem_wait(&turns[side != NULL]);
    count++;
    sem_post(&turns[side == NULL]);
  }
  return NULL;
}

static void *lock_alone(void *unused) {
  for (long i = 0; i < times; i++) {
    pthread_mutex_lock(&lock);
    count++;
    pthread_mutex_unlock(&lock);
  }
  return NULL;
}

int main(int argc, char **argv) {
  int switches = argc > 1 && argv[1][0] == 's';
  pthread_t other;
  times = argc > 2 ? atol(argv[2]) : 1000;
  sem_init(&turns[0], 0, 1);
  sem_init(&turns[1], 0, 0);
  pthread_create(&other, NULL, switches ? alternate : lock_alone, &other);
  if (switches) alternate(NULL);
  pthread_join(other, NULL);
  printf("%ld\n", count);
}
