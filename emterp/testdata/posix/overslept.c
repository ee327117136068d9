// The alarm is due before the sleep ends, so its handler must have run by then.
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile int rang;
static void ring(int number) { rang = 1; }

int main(void) {
  signal(SIGALRM, ring);
  ualarm(50000, 0);
  usleep(60000);
  puts(rang ? "rang" : "silent");
}
