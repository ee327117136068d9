// Prints what sockets, locks, poll and devices answer to a program that has been granted nothing.
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#define SHOW(call) (errno = 0, show(#call, (long)(call)))
static void show(const char *call, long result) { printf("%s = %ld, %d\n", call, result, result < 0 ? errno : 0); }

static int events(int fd) {
  struct pollfd entry = {fd, POLLIN | POLLOUT, 0};
  poll(&entry, 1, 0);
  return entry.revents;
}

static char text[100000];

static void network(int type) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(9), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  struct sockaddr *to = (struct sockaddr *)&address;
  socklen_t size = sizeof address;
  int fd = socket(AF_INET, type, 0);
  SHOW(fd), SHOW(bind(fd, to, size)), SHOW(listen(fd, 1)), SHOW(accept(fd, NULL, NULL)), SHOW(connect(fd, to, size));
  SHOW(send(fd, "a", 1, 0)), SHOW(sendto(fd, "a", 1, 0, to, size)), SHOW(recv(fd, text, 1, MSG_DONTWAIT));
  SHOW(events(fd)), SHOW(shutdown(fd, SHUT_WR)), SHOW(getpeername(fd, to, &size)), SHOW(getsockname(fd, to, &size)), SHOW(close(fd));
}

static void pair(int type) {
  int ends[2];
  struct timeval limit = {0, 5000};
  SHOW(socketpair(AF_UNIX, type, 0, ends)), SHOW(setsockopt(ends[1], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit));
  SHOW(write(ends[0], "one", 3)), SHOW(write(ends[0], "three", 5)), SHOW(events(ends[1])), SHOW(usleep(1));
  SHOW(recv(ends[1], text, 2, MSG_PEEK)), SHOW(read(ends[1], text, 2)), SHOW(read(ends[1], text, 99)), SHOW(read(ends[1], text, 99));
  SHOW(send(ends[0], text, sizeof text, MSG_DONTWAIT)), SHOW(events(ends[0])), SHOW(shutdown(ends[0], SHUT_WR)), SHOW(events(ends[1]));
  SHOW(send(ends[0], "a", 1, MSG_NOSIGNAL)), SHOW(close(ends[0])), SHOW(events(ends[1])), SHOW(close(ends[1]));
}

static void locks(void) {
  int first = open("locked", O_RDWR | O_CREAT, 0600), second = open("locked", O_RDONLY);
  struct flock range = {.l_type = F_WRLCK};
  SHOW(flock(first, LOCK_EX)), SHOW(usleep(1)), SHOW(flock(second, LOCK_SH | LOCK_NB)), SHOW(flock(first, LOCK_SH));
  SHOW(flock(second, LOCK_SH | LOCK_NB)), SHOW(fcntl(first, F_SETLK, &range)), SHOW(fcntl(second, F_SETLK, &range));
  SHOW(fcntl(first, F_GETLK, &range)), SHOW(range.l_type), SHOW(close(first)), SHOW(flock(second, LOCK_EX | LOCK_NB));
}

static void devices(void) {
  struct termios mode;
  struct stat info;
  int null = open("/tmp/../dev/null", O_RDWR), out = open("/dev/stdout", O_WRONLY);
  SHOW(write(null, "a", 1)), SHOW(read(null, text, 1)), SHOW(lseek(null, 5, SEEK_SET)), SHOW(isatty(null)), SHOW(events(null));
  SHOW(stat("/dev/null", &info)), SHOW(info.st_mode), SHOW(read(open("/dev/urandom", O_RDONLY), text, sizeof text));
  SHOW(open("/dev/tty", O_RDWR)), SHOW(tcgetattr(0, &mode)), SHOW(lseek(1, 0, SEEK_CUR)), SHOW(write(0, "a", 1)), SHOW(events(99));
  SHOW(read(0, text, 3)), SHOW(usleep(1)), SHOW(read(0, text, 99)), SHOW(read(0, text, 99));
  fflush(stdout);
  // A stop falls inside each character.
  for (const char *c = "é€😀\n"; *c; c++) write(out, c, 1), usleep(1);
}

int main(void) {
  struct addrinfo *found;
  network(SOCK_STREAM), network(SOCK_DGRAM);
  SHOW(getaddrinfo("localhost", NULL, NULL, &found)), SHOW(found->ai_family), SHOW(getaddrinfo("name.invalid", NULL, NULL, &found));
  pair(SOCK_STREAM), pair(SOCK_DGRAM);
  locks();
  devices();
}
