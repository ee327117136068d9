// Makes files with all sorts of modes, for the test to look at from outside.
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
  char temporary[] = "newXXXXXX";
  assert(creat("key", 0600) >= 0 && mkdir("private", 0700) == 0);
  assert(mkstemp(temporary) >= 0 && rename(temporary, "replaced") == 0);
  int read_only = creat("read-only", 0400);
  usleep(1);
  assert(write(read_only, "still open", 10) == 10);
  umask(077);
  assert(fopen("masked", "w"));
  umask(0);
  assert(fopen("shared", "w") && mkdir("commons", 01777) == 0);
  assert(creat("made-setuid", 06755) >= 0 && creat("set-setuid", 0600) >= 0 && chmod("set-setuid", 06711) == 0);
  assert(fchmod(creat("narrowed", 0666), 02640) == 0);
}
