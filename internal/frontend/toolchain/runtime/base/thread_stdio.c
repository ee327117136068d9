// The locks of streams. stdio itself needs none, since threads do not switch inside it.
#include <stdio.h>

#include "thread.h"

// A stream has a lock only while a thread holds it or waits for it.
static struct lock {
  FILE *stream;
  int users;
  pthread_mutex_t mutex;
  struct lock *next;
} *locks;

// Returns the stream's lock, or else makes an unused one its own.
static struct lock *lock_of(FILE *stream) {
  struct lock *unused = NULL;
  for (struct lock *lock = locks; lock; lock = lock->next) {
    if (lock->stream == stream) return lock;
    if (lock->users == 0) unused = lock;
  }
  if (!unused) {
    if (!(unused = malloc(sizeof *unused))) abort();
    *unused = (struct lock){.mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .next = locks};
    locks = unused;
  }
  unused->stream = stream;
  return unused;
}

__EMTERP_DEFAULT void flockfile(FILE *stream) {
  struct lock *lock = lock_of(stream);
  lock->users++;
  pthread_mutex_lock(&lock->mutex);
}

__EMTERP_DEFAULT int ftrylockfile(FILE *stream) {
  struct lock *lock = lock_of(stream);
  int error = pthread_mutex_trylock(&lock->mutex);
  if (!error) lock->users++;
  return error;
}

__EMTERP_DEFAULT void funlockfile(FILE *stream) {
  struct lock *lock = lock_of(stream);
  if (pthread_mutex_unlock(&lock->mutex) == 0) lock->users--;
}
