// Mutexes, conditions and semaphores.
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#include "internal.h"

struct SDL_mutex { pthread_mutex_t inner; };
struct SDL_cond { pthread_cond_t inner; };
struct SDL_semaphore { sem_t inner; };

static void *allocate(size_t size) {
  void *block = calloc(1, size);
  if (!block) SDL_OutOfMemory();
  return block;
}

static int outcome(int error) {
  if (error == ETIMEDOUT || error == EBUSY || error == EAGAIN) return SDL_MUTEX_TIMEDOUT;
  return error ? SDL_SetError("%s", strerror(error)) : 0;
}

static struct timespec after(Uint32 ms) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  Sint64 nanoseconds = now.tv_nsec + ms * MILLISECOND;
  return (struct timespec){now.tv_sec + nanoseconds / SECOND, nanoseconds % SECOND};
}

SDL_mutex *SDL_CreateMutex(void) {
  SDL_mutex *mutex = allocate(sizeof *mutex);
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  if (mutex) pthread_mutex_init(&mutex->inner, &attributes);
  return mutex;
}

int SDL_LockMutex(SDL_mutex *mutex) {
  REQUIRE(mutex, -1);
  return outcome(pthread_mutex_lock(&mutex->inner));
}

int SDL_TryLockMutex(SDL_mutex *mutex) {
  REQUIRE(mutex, -1);
  return outcome(pthread_mutex_trylock(&mutex->inner));
}

int SDL_UnlockMutex(SDL_mutex *mutex) {
  REQUIRE(mutex, -1);
  return outcome(pthread_mutex_unlock(&mutex->inner));
}

void SDL_DestroyMutex(SDL_mutex *mutex) {
  if (mutex) pthread_mutex_destroy(&mutex->inner);
  free(mutex);
}

SDL_cond *SDL_CreateCond(void) {
  SDL_cond *condition = allocate(sizeof *condition);
  if (condition) pthread_cond_init(&condition->inner, NULL);
  return condition;
}

int SDL_CondSignal(SDL_cond *condition) {
  REQUIRE(condition, -1);
  return outcome(pthread_cond_signal(&condition->inner));
}

int SDL_CondBroadcast(SDL_cond *condition) {
  REQUIRE(condition, -1);
  return outcome(pthread_cond_broadcast(&condition->inner));
}

int SDL_CondWaitTimeout(SDL_cond *condition, SDL_mutex *mutex, Uint32 ms) {
  REQUIRE(condition && mutex, -1);
  if (ms == SDL_MUTEX_MAXWAIT) return outcome(pthread_cond_wait(&condition->inner, &mutex->inner));
  struct timespec deadline = after(ms);
  return outcome(pthread_cond_timedwait(&condition->inner, &mutex->inner, &deadline));
}

int SDL_CondWait(SDL_cond *condition, SDL_mutex *mutex) { return SDL_CondWaitTimeout(condition, mutex, SDL_MUTEX_MAXWAIT); }

void SDL_DestroyCond(SDL_cond *condition) {
  if (condition) pthread_cond_destroy(&condition->inner);
  free(condition);
}

SDL_sem *SDL_CreateSemaphore(Uint32 value) {
  REQUIRE(value <= INT32_MAX, NULL);
  SDL_sem *semaphore = allocate(sizeof *semaphore);
  if (semaphore) sem_init(&semaphore->inner, 0, value);
  return semaphore;
}

int SDL_SemTryWait(SDL_sem *semaphore) {
  REQUIRE(semaphore, -1);
  return sem_trywait(&semaphore->inner) ? outcome(errno) : 0;
}

int SDL_SemWaitTimeout(SDL_sem *semaphore, Uint32 ms) {
  REQUIRE(semaphore, -1);
  if (ms == 0) return SDL_SemTryWait(semaphore);
  struct timespec deadline = after(ms);
  while (ms == SDL_MUTEX_MAXWAIT ? sem_wait(&semaphore->inner) : sem_timedwait(&semaphore->inner, &deadline))
    if (errno != EINTR) return outcome(errno);
  return 0;
}

int SDL_SemWait(SDL_sem *semaphore) { return SDL_SemWaitTimeout(semaphore, SDL_MUTEX_MAXWAIT); }

int SDL_SemPost(SDL_sem *semaphore) {
  REQUIRE(semaphore, -1);
  return sem_post(&semaphore->inner) ? outcome(errno) : 0;
}

Uint32 SDL_SemValue(SDL_sem *semaphore) {
  REQUIRE(semaphore, 0);
  int value;
  sem_getvalue(&semaphore->inner, &value);
  return value;
}

void SDL_DestroySemaphore(SDL_sem *semaphore) {
  if (semaphore) sem_destroy(&semaphore->inner);
  free(semaphore);
}
