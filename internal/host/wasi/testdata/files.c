// Uses files as ordinary C programs do.
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv) {
  char text[64] = {0};
  assert(mkdir("work", 0777) == 0);
  FILE *f = fopen("work/notes", "w");
  fputs("one ", f);
  fclose(f);
  f = fopen("/work/../work/notes", "a+");
  fputs("two", f);
  assert(ftell(f) == 7);
  assert(rename("work", "done") == 0);
  rewind(f);
  assert(fgets(text, sizeof text, f) && !strcmp(text, "one two"));

  struct stat info;
  assert(symlink("done/notes", "link") == 0);
  assert(stat("link", &info) == 0 && info.st_size == 7);
  assert(rmdir("done") == -1 && errno == ENOTEMPTY);

  int scratch = open("scratch", O_RDWR | O_CREAT | O_EXCL, 0600);
  assert(write(scratch, "kept", 4) == 4 && unlink("scratch") == 0);
  assert(pread(scratch, text, sizeof text, 1) == 3 && !memcmp(text, "ept", 3));
  assert(fclose(fopen("/tmp/file", "w")) == 0);

  int entries = 0;
  for (DIR *dir = opendir("."); readdir(dir);) entries++;
  assert(entries == 5);

  assert(!isatty(0) && usleep(1000) == 0);
  printf("%s, %s, %s", argv[1], getenv("KEY"), fgets(text, sizeof text, stdin));
  return 7;
}
