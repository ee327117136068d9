// Threads among signals, pipes and streams. It prints "ok" if every assertion holds.
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static pthread_t handled_by;
static sem_t handled;

static void note(int number) {
  handled_by = pthread_self();
  sem_post(&handled);
}

static pthread_t start(void *(*run)(void *), void *argument) {
  pthread_t thread;
  assert(pthread_create(&thread, NULL, run, argument) == 0);
  return thread;
}

static long join(pthread_t thread) {
  void *result;
  assert(pthread_join(thread, &result) == 0);
  return (long)result;
}

static int change_mask(int how, int number) {
  sigset_t set, old;
  sigemptyset(&set);
  if (number) sigaddset(&set, number);
  pthread_sigmask(how, &set, &old);
  return sigismember(&old, SIGUSR1);
}

static void *block(void *unused) { return (void *)(long)change_mask(SIG_BLOCK, SIGUSR1); }

static void masks_are_inherited_and_not_shared(void) {
  assert(!join(start(block, NULL)));
  assert(!change_mask(SIG_BLOCK, SIGUSR1));
  assert(join(start(block, NULL)));
  change_mask(SIG_SETMASK, 0);
}

static void *await_handler(void *unused) { return (void *)(long)sem_wait(&handled); }
static void *sleep_long(void *unused) { return (void *)(long)sleep(1000); }

static void a_signal_goes_to_its_thread(int has_begun) {
  pthread_t waiter = start(await_handler, NULL), sleeper = start(sleep_long, NULL);
  if (has_begun) usleep(1000);
  pthread_kill(waiter, SIGUSR1);
  assert(join(waiter) == 0 && handled_by == waiter);
  pthread_kill(sleeper, SIGUSR1);
  assert(join(sleeper) > 900 && handled_by == sleeper);
  sem_wait(&handled);
}

static void *accept_signal(void *unused) {
  sigset_t set;
  int number;
  sigemptyset(&set);
  sigaddset(&set, SIGTERM);
  sigwait(&set, &number);
  return (void *)(long)number;
}

static void one_thread_accepts_what_all_block(void) {
  change_mask(SIG_BLOCK, SIGTERM);
  for (int is_directed = 0; is_directed < 2; is_directed++) {
    pthread_t thread = start(accept_signal, NULL);
    usleep(1000);
    is_directed ? pthread_kill(thread, SIGTERM) : kill(getpid(), SIGTERM);
    assert(join(thread) == SIGTERM);
  }
  change_mask(SIG_SETMASK, 0);
}

static void *sleep_through_alarm(void *unused) {
  change_mask(SIG_BLOCK, SIGALRM);
  alarm(1);
  return (void *)(long)sleep(2);
}

static void a_thread_that_joins_handles_what_others_block(void) {
  assert(join(start(sleep_through_alarm, NULL)) == 0);
  assert(sem_trywait(&handled) == 0 && handled_by == pthread_self());
}

static void *count_bytes(void *fd) {
  char buffer[4096];
  long total = 0;
  for (long size; (size = read(*(int *)fd, buffer, sizeof buffer)) > 0;) total += size;
  return (void *)total;
}

static void more_is_written_than_fits(int is_socket) {
  static char data[1 << 20];
  int ends[2];
  assert((is_socket ? socketpair(AF_UNIX, SOCK_STREAM, 0, ends) : pipe(ends)) == 0);
  pthread_t cancelled = start(count_bytes, ends);
  usleep(1000);
  pthread_cancel(cancelled);
  assert(join(cancelled) == (long)PTHREAD_CANCELED);
  pthread_t reader = start(count_bytes, ends);
  assert(write(ends[1], data, sizeof data) == sizeof data);
  close(ends[1]);
  assert(join(reader) == sizeof data);
}

static void *is_free(void *stream) {
  if (ftrylockfile(stream) != 0) return NULL;
  funlockfile(stream);
  return stream;
}

static void each_stream_has_a_lock(void) {
  flockfile(stdin);
  assert(!join(start(is_free, stdin)) && join(start(is_free, stdout)));
  funlockfile(stdin);
  assert(join(start(is_free, stdin)));
}

int main(void) {
  sem_init(&handled, 0, 0);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note}, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = note}, NULL);
  masks_are_inherited_and_not_shared();
  one_thread_accepts_what_all_block();
  a_thread_that_joins_handles_what_others_block();
  each_stream_has_a_lock();
  for (int variant = 0; variant < 2; variant++) {
    a_signal_goes_to_its_thread(variant);
    more_is_written_than_fits(variant);
  }
  puts("ok");
}
