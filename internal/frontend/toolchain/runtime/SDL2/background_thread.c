// The threads on which timers and audio callbacks run, in a program that waits or locks where SDL does not see it.
#include <pthread.h>
#include <time.h>

#include "internal.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed;
static Uint32 changes;

// Each has its own thread, since a timer's callback may wait for a long time.
static struct worker {
  Sint64 (*run)(void);
  bool started;
} workers[] = {{run_timers}, {run_audio}};

static void wait_for_change(Uint32 seen, Sint64 due) {
  pthread_mutex_lock(&mutex);
  if (changes == seen && due == FOREVER) pthread_cond_wait(&changed, &mutex);
  else if (changes == seen) pthread_cond_timedwait(&changed, &mutex, &(struct timespec){due / SECOND, due % SECOND});
  pthread_mutex_unlock(&mutex);
}

static void *work(void *argument) {
  struct worker *worker = argument;
  for (;;) {
    Uint32 seen = changes;
    wait_for_change(seen, worker->run());
  }
}

static void start(struct worker *worker) {
  pthread_t thread;
  if (!worker->started && !pthread_create(&thread, NULL, work, worker)) worker->started = true;
}

void start_background_thread(enum background_work work) {
  if (!changes++) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&changed, &attributes);
  }
  start(&workers[work]);
  pthread_cond_broadcast(&changed);
}
