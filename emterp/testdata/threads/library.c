// A library whose workers outlive the call that starts them. Each asks the host about the numbers that it takes.
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#define EXPORT(name) __attribute__((export_name(#name))) name
__attribute__((import_module("env"), import_name("ask"))) int ask(int number);

static sem_t jobs, answers;
static int last_job, sum;

static void *work(void *unused) {
  for (;;) {
    sem_wait(&jobs);
    int answer = ask(++last_job);
    if (answer < 0) exit(-answer);
    sum += answer;
    sem_post(&answers);
  }
}

void EXPORT(hire)(int workers) {
  for (pthread_t thread; workers > 0; workers--) pthread_create(&thread, NULL, work, NULL);
}

void EXPORT(post)(int count) {
  for (int i = 0; i < count; i++) sem_post(&jobs);
}

int EXPORT(collect)(int count) {
  for (int i = 0; i < count; i++) sem_wait(&answers);
  return sum;
}

int EXPORT(run)(int count) {
  post(count);
  return collect(count);
}

int EXPORT(taken)(void) { return last_job; }
