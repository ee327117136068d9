// Handlers post semaphores that every thread waits on.
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static sem_t rung, work, done;

static void ring(int number) { sem_post(&rung); }
static void nothing(int number) {}

static void *worker(void *unused) {
  sem_wait(&work);
  sem_post(&done);
  sem_wait(&rung);
  sem_post(&done);
  sem_wait(&work);  // until it is cancelled
  return NULL;
}

int main(void) {
  sem_init(&rung, 0, 0), sem_init(&work, 0, 0), sem_init(&done, 0, 0);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = nothing}, NULL);
  alarm(1);
  assert(sem_wait(&rung) == -1 && errno == EINTR);
  assert(sem_timedwait(&rung, &(struct timespec){time(NULL) + 2}) == -1 && errno == ETIMEDOUT);

  signal(SIGALRM, ring);
  alarm(1);
  assert(sem_wait(&rung) == 0);

  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  sched_yield();
  sem_post(&work);
  assert(sem_wait(&done) == 0);
  alarm(1);
  assert(sem_wait(&done) == 0);

  void *result;
  pthread_cancel(thread);
  pthread_join(thread, &result);
  assert(result == PTHREAD_CANCELED);
  puts("ok");
}
