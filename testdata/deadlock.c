// Two threads take two locks in opposite orders.
#include <pthread.h>

static pthread_mutex_t locks[2];
static pthread_barrier_t both;

static void *take_both(void *argument) {
  const char *name = argument;
  int first = name[0] == 'b';
  pthread_mutex_lock(&locks[first]);
  pthread_barrier_wait(&both);
  pthread_mutex_lock(&locks[!first]);
  return 0;
}

int main(void) {
  pthread_t threads[2];
  pthread_barrier_init(&both, 0, 2);
  pthread_create(&threads[0], 0, take_both, "forwards");
  pthread_create(&threads[1], 0, take_both, "backwards");
  pthread_join(threads[0], 0);
}
