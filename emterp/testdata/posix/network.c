// Servers and clients, chosen by the first argument. Each prints what goes wrong with its connections.
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct addrinfo *find(const char *host, const char *port, int type) {
  struct addrinfo *found, hints = {.ai_family = AF_INET, .ai_socktype = type, .ai_flags = AI_PASSIVE};
  int error = getaddrinfo(host, port, &hints, &found);
  if (error) printf("%s\n", gai_strerror(error)), exit(0);
  return found;
}

static int check(int result) {
  if (result < 0) printf("%s\n", strerror(errno)), exit(0);
  return result;
}

static int bound(int type) {
  struct addrinfo *at = find(NULL, "7", type);
  int fd = check(socket(AF_INET, type, 0));
  check(bind(fd, at->ai_addr, at->ai_addrlen));
  if (type == SOCK_STREAM) check(listen(fd, 100));
  return fd;
}

// Ends the program when a client sends a full stop alone.
static void *echo(void *client) {
  char data[10000];
  int fd = (intptr_t)client, size;
  while ((size = recv(fd, data, sizeof data, 0)) > 0) {
    if (size == 1 && *data == '.') exit(0);
    send(fd, data, size, 0);
  }
  if (size < 0) printf("%s\n", strerror(errno));
  close(fd);
  return NULL;
}

static void serve(int threaded) {
  for (int listener = bound(SOCK_STREAM);;) {
    void *client = (void *)(intptr_t)check(accept(listener, NULL, NULL));
    pthread_t thread;
    if (threaded) pthread_create(&thread, NULL, echo, client), pthread_detach(thread);
    else echo(client);
  }
}

static void serve_datagrams(void) {
  for (int fd = bound(SOCK_DGRAM);;) {
    char data[100];
    struct sockaddr_storage sender;
    socklen_t length = sizeof sender;
    int size = check(recvfrom(fd, data, sizeof data, 0, (struct sockaddr *)&sender, &length));
    if (size == 1 && *data == '.') return;
    check(sendto(fd, data, size, 0, (struct sockaddr *)&sender, length));
  }
}

// As netcat does, it joins its socket to the first sender.
static void serve_one_sender(void) {
  char data[100];
  struct sockaddr_storage sender;
  socklen_t length = sizeof sender;
  int fd = bound(SOCK_DGRAM), size;
  check(recvfrom(fd, data, sizeof data, MSG_PEEK, (struct sockaddr *)&sender, &length));
  check(connect(fd, (struct sockaddr *)&sender, length));
  while ((size = check(read(fd, data, sizeof data))) != 1 || *data != '.') check(write(fd, data, size));
}

static void ask(const char *host, const char *port, int type) {
  struct addrinfo *to = find(host, port, type & ~SOCK_NONBLOCK);
  int fd = check(socket(AF_INET, type, 0)), status = connect(fd, to->ai_addr, to->ai_addrlen);
  if (status < 0 && errno == EINPROGRESS) {
    check(poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1));
    check(getsockopt(fd, SOL_SOCKET, SO_ERROR, &errno, &(socklen_t){sizeof errno}));
    status = errno ? -1 : fcntl(fd, F_SETFL, 0);
  }
  check(status);
  char answer[9] = "";
  check(write(fd, "question", 8));
  check(recv(fd, answer, 8, MSG_WAITALL));
  puts(answer);
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "serve")) serve(0);
  if (!strcmp(argv[1], "serve-threads")) serve(1);
  if (!strcmp(argv[1], "serve-udp")) serve_datagrams();
  if (!strcmp(argv[1], "serve-one")) serve_one_sender();
  if (!strcmp(argv[1], "tcp")) ask(argv[2], argv[3], SOCK_STREAM);
  if (!strcmp(argv[1], "tcp-nonblocking")) ask(argv[2], argv[3], SOCK_STREAM | SOCK_NONBLOCK);
  if (!strcmp(argv[1], "udp")) ask(argv[2], argv[3], SOCK_DGRAM);
}
