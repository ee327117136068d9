// Pipes, socket pairs, select and poll. Each wait is a place where the test saves and restores.
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define FAILS(call, error) assert((call) == -1 && errno == (error))

static char text[100000];

static int readable(int fd) {
  fd_set set;
  FD_ZERO(&set);
  FD_SET(fd, &set);
  int ready = select(fd + 1, &set, NULL, NULL, &(struct timeval){0, 20000});
  assert(ready < 0 || FD_ISSET(fd, &set) == ready);
  return ready;
}

static int events(int fd) {
  struct pollfd entry = {fd, POLLIN | POLLOUT, 0};
  poll(&entry, 1, 0);
  return entry.revents;
}

static void a_loop_wakes_itself(void) {
  int ends[2], count;
  struct stat file;
  assert(pipe(ends) == 0 && !readable(ends[0]));
  assert(fstat(ends[0], &file) == 0 && S_ISFIFO(file.st_mode) && !S_ISSOCK(file.st_mode));
  assert(write(ends[1], "wake", 4) == 4);
  usleep(1000);
  assert(readable(ends[0]) && ioctl(ends[0], FIONREAD, &count) == 0 && count == 4);
  assert(read(ends[0], text, 7) == 4 && memcmp(text, "wake", 4) == 0);
  FAILS(read(ends[1], text, 1), EBADF);
  FAILS(write(ends[0], text, 1), EBADF);
  FAILS(lseek(ends[0], 1, SEEK_SET), ESPIPE);

  assert(dup2(ends[0], 1023) == 1023 && write(ends[1], "!", 1) == 1 && readable(1023)); // the last that select can watch
  assert(read(1023, text, 7) == 1 && close(1023) == 0);

  int twin = fcntl(ends[1], F_DUPFD_CLOEXEC, 40);
  assert(twin == 40 && fcntl(twin, F_GETFD) == FD_CLOEXEC && close(ends[1]) == 0 && !readable(ends[0]));
  assert(close(twin) == 0 && events(ends[0]) == POLLHUP && readable(ends[0]) && read(ends[0], text, 7) == 0);
  assert(close(ends[0]) == 0 && events(ends[0]) == POLLNVAL);
  FAILS(readable(ends[0]), EBADF);
}

static volatile sig_atomic_t caught;
static void note(int number) { caught = number; }

static void a_full_pipe(void) {
  int ends[2];
  assert(pipe(ends) == 0);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = note}, NULL);
  alarm(1);
  assert(write(ends[1], text, sizeof text) == 65536 && events(ends[1]) == 0);
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  assert(read(ends[0], text, 10) == 10);
  FAILS(write(ends[1], text, 11), EAGAIN); // a small write is never split
  assert(write(ends[1], text, 5000) == 10);

  signal(SIGPIPE, note);
  close(ends[0]);
  assert(events(ends[1]) == (POLLOUT | POLLERR));
  FAILS(write(ends[1], text, 1), EPIPE);
  assert(caught == SIGPIPE);
  close(ends[1]);
}

static void pairs(void) {
  int ends[2];
  assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  FILE *stream = fdopen(dup(ends[1]), "w");
  fprintf(stream, "%d", 123456);
  fclose(stream);
  assert(shutdown(ends[1], SHUT_WR) == 0 && send(ends[0], "back", 4, 0) == 4);
  usleep(1000);
  assert(recv(ends[0], text, 2, MSG_PEEK) == 2 && recv(ends[0], text, 9, MSG_WAITALL) == 6 && recv(ends[0], text, 9, 0) == 0);
  assert(read(ends[1], text, 9) == 4);
  FAILS(recv(ends[1], text, 9, MSG_DONTWAIT), EAGAIN);
  setsockopt(ends[1], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){3, 0}, sizeof(struct timeval));
  FAILS(read(ends[1], text, 9), EAGAIN);
  caught = 0;
  FAILS(send(ends[1], text, 1, MSG_NOSIGNAL), EPIPE);
  assert(!caught);

  assert(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
  assert(send(ends[0], "first", 5, 0) == 5 && send(ends[0], "", 0, 0) == 0 && send(ends[0], "third", 5, 0) == 5);
  usleep(1000);
  assert(recv(ends[1], text, 2, MSG_TRUNC) == 5 && recv(ends[1], text, 9, 0) == 0 && recv(ends[1], text, 9, 0) == 5 && *text == 't');
}

int main(void) {
  a_loop_wakes_itself();
  a_full_pipe();
  pairs();
  puts("ok");
}
