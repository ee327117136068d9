// SDL's threads and locks. It asserts for itself, and says the same with the real SDL.
#include <SDL.h>
#include <assert.h>

enum { WORKERS = 4, TURNS = 200, BUSY_WORK = 500 };

static SDL_mutex *mutex;
static SDL_cond *all_done;
static SDL_sem *go;
static SDL_SpinLock spin_lock;
static SDL_atomic_t turns, destroyed;
static SDL_TLSID own;
static int locked_count, spun_count, done;

static void count_destroyed(void *value) { SDL_AtomicAdd(&destroyed, 1); }

// The loop between the read and the write is where an unlocked count would lose updates.
static void increment_slowly(volatile int *count) {
  int before = *count;
  for (volatile int i = 0; i < BUSY_WORK; i++) {}
  *count = before + 1;
}

static int work(void *name) {
  assert(!*SDL_GetError() && !SDL_TLSGet(own));
  SDL_SetError("%s", (char *)name);
  SDL_TLSSet(own, name, count_destroyed);
  SDL_SemWait(go);
  for (int i = 0; i < TURNS; i++) {
    SDL_LockMutex(mutex);
    SDL_LockMutex(mutex);
    SDL_UnlockMutex(mutex);
    increment_slowly(&locked_count);
    SDL_UnlockMutex(mutex);
    SDL_AtomicLock(&spin_lock);
    increment_slowly(&spun_count);
    SDL_AtomicUnlock(&spin_lock);
    SDL_AtomicIncRef(&turns);
  }
  assert(!strcmp(SDL_GetError(), name) && SDL_TLSGet(own) == name);
  SDL_LockMutex(mutex);
  done++;
  SDL_CondSignal(all_done);
  SDL_UnlockMutex(mutex);
  return *(char *)name;
}

static int try_lock(void *arg) { return SDL_TryLockMutex(mutex); }

static int post_later(void *arg) {
  SDL_Delay(20);
  return SDL_PushEvent(&(SDL_Event){SDL_USEREVENT});
}

int main(void) {
  SDL_Init(SDL_INIT_EVENTS);
  mutex = SDL_CreateMutex();
  all_done = SDL_CreateCond();
  go = SDL_CreateSemaphore(0);
  own = SDL_TLSCreate();
  assert(SDL_SemTryWait(go) == SDL_MUTEX_TIMEDOUT && SDL_SemWaitTimeout(go, 2) == SDL_MUTEX_TIMEDOUT);
  assert(SDL_LockMutex(NULL) == -1);
  SDL_SetError("main");

  static char names[WORKERS][2] = {"a", "b", "c", "d"};
  SDL_Thread *threads[WORKERS];
  for (int i = 0; i < WORKERS; i++) threads[i] = SDL_CreateThread(work, names[i], names[i]);
  assert(!strcmp(SDL_GetThreadName(threads[1]), "b") && SDL_GetThreadID(threads[1]) != SDL_ThreadID());
  int status;
  SDL_LockMutex(mutex);
  SDL_WaitThread(SDL_CreateThread(try_lock, NULL, NULL), &status);
  assert(status == SDL_MUTEX_TIMEDOUT && SDL_CondWaitTimeout(all_done, mutex, 2) == SDL_MUTEX_TIMEDOUT);
  for (int i = 0; i < WORKERS; i++) SDL_SemPost(go);
  while (done < WORKERS) SDL_CondWait(all_done, mutex);
  SDL_UnlockMutex(mutex);
  for (int i = 0; i < WORKERS; i++) {
    SDL_WaitThread(threads[i], &status);
    assert(status == *names[i]);
  }
  printf("%d %d %d %d %s\n", locked_count, spun_count, SDL_AtomicGet(&turns), SDL_AtomicGet(&destroyed), SDL_GetError());

  Uint32 start = SDL_GetTicks();
  SDL_DetachThread(SDL_CreateThread(post_later, NULL, NULL));
  SDL_Event event;
  assert(SDL_WaitEvent(&event) && event.type == SDL_USEREVENT);
  printf("woken after %d ms\n", SDL_GetTicks() - start);
}
