// An echo server: one thread, and poll over every connection. It prints its port, and ends when all its clients have left.
#include <arpa/inet.h>
#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_CLIENTS = 10000 };

static struct pollfd watched[1 + MAX_CLIENTS];

static int open_listener(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  struct sockaddr *generic = (struct sockaddr *)&address;
  socklen_t size = sizeof address;
  int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  if (bind(listener, generic, size) || listen(listener, SOMAXCONN) || getsockname(listener, generic, &size)) err(1, "listening");
  printf("%d\n", ntohs(address.sin_port));
  fflush(stdout);
  return listener;
}

// Reports whether the client is still there.
static int echo(int client) {
  char data[4096];
  ssize_t size = read(client, data, sizeof data);
  return size > 0 && write(client, data, size) == size;
}

int main(void) {
  int listener = open_listener(), count = 1;
  watched[0] = (struct pollfd){listener, POLLIN};
  do {
    if (poll(watched, count, -1) < 0) err(1, "poll");
    for (int i = count - 1; i > 0; i--) {
      if (!watched[i].revents || echo(watched[i].fd)) continue;
      close(watched[i].fd);
      watched[i] = watched[--count];
    }
    for (int client; watched[0].revents && count <= MAX_CLIENTS && (client = accept(listener, NULL, NULL)) >= 0;) {
      watched[count++] = (struct pollfd){client, POLLIN};
    }
  } while (count > 1);
}
