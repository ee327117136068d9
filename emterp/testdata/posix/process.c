// What a guest does with locks, signals, pipes and its working directory, chosen by the first argument.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

// Takes a lock on /db, says how that went, and holds it through a sleep.
static void lock(const char *how) {
  int fd = open("/db", O_CREAT | O_RDWR, 0666);
  struct flock range = {.l_type = F_WRLCK, .l_start = 10, .l_len = 5};
  if (!strcmp(how, "query")) {
    range.l_len = 0;
    fcntl(fd, F_GETLK, &range);
    printf("%s %d+%d\n", range.l_type == F_UNLCK ? "free" : "held", (int)range.l_start, (int)range.l_len);
    return;
  }
  int status = !strcmp(how, "flock") ? flock(fd, LOCK_EX | LOCK_NB) : fcntl(fd, !strcmp(how, "wait") ? F_SETLKW : F_SETLK, &range);
  puts(status == 0 ? "locked" : errno == EAGAIN ? "busy" : strerror(errno));
  fflush(stdout);
  sleep(1);
}

static void announce(int number) { printf("signal %d\n", number); }

static void await_signal(void) {
  sigaction(SIGWINCH, &(struct sigaction){.sa_handler = announce}, NULL);
  int ends[2];
  char byte;
  pipe(ends);
  if (read(ends[0], &byte, 1) < 0) puts(strerror(errno));
}

enum { PUMPED = 1000000 };
static int ends[2];

static void *pump(void *unused) {
  FILE *stream = fdopen(ends[1], "w");
  for (int i = 0; i < PUMPED; i++) fputc(i % 251, stream);
  fclose(stream);
  return NULL;
}

static void drain_a_thread(void) {
  pthread_t thread;
  pipe(ends);
  pthread_create(&thread, NULL, pump, NULL);
  FILE *stream = fdopen(ends[0], "r");
  int count = 0;
  while (fgetc(stream) == count % 251) count++;
  printf("%d\n", count);
}

static void show_directory(void) {
  char text[100];
  printf("%s ", fgets(text, sizeof text, fopen("../up", "r")));
  printf("%s ", fgets(text, sizeof text, fopen("/data/up", "r")));
  printf("%s\n", getcwd(text, sizeof text));
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "lock")) lock(argv[2]);
  if (!strcmp(argv[1], "signal")) await_signal();
  if (!strcmp(argv[1], "pump")) drain_a_thread();
  if (!strcmp(argv[1], "cwd")) show_directory();
}
