// Loads of pipes, sockets, jumps, clocks and the heap.
#include <arpa/inet.h>
#include <poll.h>
#include <setjmp.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "load.h"

static char block[4096];

static void pipes(int count) {
  int(*ends)[2] = calloc(count, sizeof *ends);
  struct pollfd *watched = calloc(count, sizeof *watched);
  for (int i = 0; i < count; i++) {
    REQUIRE(!pipe(ends[i]) && write(ends[i][1], block, 100) == 100);
    watched[i] = (struct pollfd){ends[i][0], POLLIN};
  }
  peak();
  REQUIRE(poll(watched, count, -1) == count);
  for (int i = 0; i < count; i++) REQUIRE(read(ends[i][0], block, 100) == 100 && !close(ends[i][0]) && !close(ends[i][1]));
}

static void stream(int count) {
  int ends[2];
  REQUIRE(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
  for (int i = 0; i < count; i++) REQUIRE(write(ends[1], block, sizeof block) == sizeof block && read(ends[0], block, sizeof block) == sizeof block);
  peak();
}

// connections has the program talk to itself over loopback.
static void connections(int count) {
  struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  int listener = socket(AF_INET, SOCK_STREAM, 0), (*ends)[2] = calloc(count, sizeof *ends);
  REQUIRE(!bind(listener, (void *)&address, size) && !listen(listener, 16) && !getsockname(listener, (void *)&address, &size));
  for (int i = 0; i < count; i++) {
    REQUIRE(!connect(ends[i][0] = socket(AF_INET, SOCK_STREAM, 0), (void *)&address, size));
    REQUIRE((ends[i][1] = accept(listener, NULL, NULL)) >= 0);
  }
  for (int i = 0; i < count; i++) REQUIRE(write(ends[i][0], block, 64) == 64 && read(ends[i][1], block, 64) == 64);
  peak();
  for (int i = 0; i < count; i++) close(ends[i][0]), close(ends[i][1]);
}

// Each level takes the jump and passes it on.
static KEEP void descend(int depth, jmp_buf outer) {
  jmp_buf inner;
  if (depth == 0) peak();
  else if (!setjmp(inner)) descend(depth - 1, inner);
  longjmp(outer, 1);
}

static void jumps(int depth) {
  jmp_buf top;
  if (!setjmp(top)) descend(depth, top);
}

static void clocks(int count) {
  struct timespec now;
  peak();
  for (int i = 0; i < count; i++) REQUIRE(!clock_gettime(CLOCK_MONOTONIC, &now));
}

static void blocks(int count) {
  char *volatile *all = calloc(count, sizeof *all);
  for (int i = 0; i < count; i++) (all[i] = malloc(8 + i * 37 % 200))[7] = 1;
  peak();
  for (int i = 0; i < count; i++) free(all[i * 7919LL % count]);
  free((void *)all);
}

int main(int argc, char **argv) {
  OFFER(pipes);
  OFFER(stream);
  OFFER(connections);
  OFFER(jumps);
  OFFER(clocks);
  OFFER(blocks);
  return 2;
}
