// Folds the host's randomness and clock into a hash, in threads, a fiber, a signal handler and callbacks, and prints it as it goes.
#include <emscripten.h>
#include <emscripten/fiber.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

static unsigned hash;
static void fold(void) { hash = hash * 31 + arc4random() + (unsigned)emscripten_get_now(); }
static void show(const char *place) { fold(), printf("%s %u\n", place, hash), fflush(stdout); }

static void *worker(void *unused) {
  for (int round = 0; round < 3; round++) {
    for (volatile int i = arc4random() % 50000; i > 0; i--) hash += i;
    usleep(arc4random() % 2000);
    show("thread");
  }
  return NULL;
}

static emscripten_fiber_t first, second;
static _Alignas(16) char c_stack[1 << 15], frames[2][1 << 12];
static void fiber(void *unused) {
  for (;;) usleep(100), show("fiber"), emscripten_fiber_swap(&second, &first);
}

static volatile sig_atomic_t alarmed;
static void on_alarm(int number) { fold(), alarmed = 1; }

static void callback(void *left) {
  show("callback");
  if (left) emscripten_async_call(callback, (char *)left - 1, 1);
  else emscripten_force_exit(hash % 100 + 1);
}

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, worker, NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);

  emscripten_fiber_init_from_current_context(&first, frames[0], sizeof frames[0]);
  emscripten_fiber_init(&second, fiber, NULL, c_stack, sizeof c_stack, frames[1], sizeof frames[1]);
  for (int i = 0; i < 2; i++) emscripten_fiber_swap(&first, &second);

  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 2000}, NULL);
  while (!alarmed) usleep(700), fold();
  show("signal");

  emscripten_async_call(callback, (char *)2, 1);
  emscripten_exit_with_live_runtime();
}
