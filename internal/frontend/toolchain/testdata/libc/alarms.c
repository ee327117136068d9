// Timers, and what their signals do to waits. The clock is virtual.
#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define FAILS(call, error) assert((call) == -1 && errno == (error))

static volatile sig_atomic_t rings;
static int ends[2];
static sigjmp_buf escape;

static void ring(int number) { rings++; }
static void feed(int number) { write(ends[1], "x", 1); }
static void leave(int number) { siglongjmp(escape, 1); }

static void on(int number, void (*handler)(int), int flags) { sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL); }

static void sleeps(void) {
  struct timespec rest;
  on(SIGALRM, ring, SA_RESTART);
  assert(alarm(9) == 0 && alarm(1) == 9);
  FAILS(nanosleep(&(struct timespec){4, 500000000}, &rest), EINTR);
  assert(rings == 1 && rest.tv_sec == 3);
  alarm(2);
  assert(sleep(7) == 5);
  alarm(2);
  FAILS(poll(NULL, 0, -1), EINTR);
  alarm(2);
  FAILS(pause(), EINTR);

  on(SIGALRM, SIG_IGN, 0);
  time_t start = time(NULL);
  alarm(1);
  assert(sleep(5) == 0 && time(NULL) - start == 5);
}

static void reads(void) {
  char byte;
  pipe(ends);
  on(SIGALRM, feed, 0);
  alarm(1);
  FAILS(read(ends[0], &byte, 1), EINTR);
  assert(read(ends[0], &byte, 1) == 1);
  signal(SIGALRM, feed);
  alarm(1);
  assert(read(ends[0], &byte, 1) == 1);
  on(SIGALRM, leave, 0);
  alarm(1);
  if (!sigsetjmp(escape, 1)) assert(read(ends[0], &byte, 1) && 0);
}

static void masks(void) {
  sigset_t set, pending, none;
  int number;
  sigemptyset(&set);
  sigemptyset(&none);
  sigaddset(&set, SIGALRM);
  on(SIGALRM, ring, 0);
  sigprocmask(SIG_BLOCK, &set, NULL);
  rings = 0;
  alarm(1);
  assert(sleep(3) == 0 && rings == 0 && sigpending(&pending) == 0 && sigismember(&pending, SIGALRM));
  FAILS(sigsuspend(&none), EINTR);
  assert(rings == 1);
  FAILS(sigtimedwait(&set, NULL, &(struct timespec){1, 0}), EAGAIN);
  alarm(1);
  assert(sigwait(&set, &number) == 0 && number == SIGALRM);
  alarm(1);
  FAILS(pselect(0, NULL, NULL, NULL, NULL, &none), EINTR);
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  assert(rings == 2);
}

static void intervals(void) {
  struct itimerval left;
  rings = 0;
  assert(setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL) == 0);
  while (rings < 3) pause();
  while (rings < 5) time(NULL);
  assert(setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, &left) == 0 && left.it_interval.tv_usec == 1000);
  FAILS(setitimer(7, &left, NULL), EINVAL);

  on(SIGPROF, ring, 0);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {0, 500}}, NULL);
  assert(sleep(1) == 0 && rings == 5); // a sleep takes no processor time
  while (rings == 5) clock();
}

int main(void) {
  sleeps();
  reads();
  masks();
  intervals();
  puts("ok");
}
