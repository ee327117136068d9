// What random_calls.c cannot try: the root, devices, denied access, and sleeps in between.
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_in(const char *path) {
  char now[64];
  return getcwd(now, sizeof now) && strcmp(now, path) == 0;
}

static mode_t mode_of(const char *path) {
  struct stat info;
  assert(stat(path, &info) == 0);
  return info.st_mode & 07777;
}

static void working_directory(void) {
  assert(!fopen("", "r") && errno == ENOENT);
  assert(chdir("/..") == 0 && is_in("/") && mkdir("/../tmp/a", 0777) == 0 && chdir("../tmp/./a") == 0);
  usleep(1);
  assert(is_in("/tmp/a") && rename("/tmp/a", "../b") == 0 && is_in("/tmp/b"));
  int here = open(".", O_RDONLY);
  usleep(1);
  assert(mkdirat(here, "../c", 0777) == 0 && chdir("../c") == 0 && rmdir("../c") == 0);
  usleep(1);
  assert(!getcwd(NULL, 0) && errno == ENOENT && chdir("/") == 0 && fchdir(here) == 0 && is_in("/tmp/b"));
  assert(dup2(STDERR_FILENO, 3) == 3 && is_in("/tmp/b"));
  for (int fd = 3; fd < 20; fd++) close(fd);
  assert(is_in("/tmp/b") && chdir("/") == 0);
}

static void devices(void) {
  struct stat info;
  assert(lseek(open("/dev/null", O_RDWR), 9, SEEK_SET) == 0);
  assert(stat("/dev/null", &info) == 0 && S_ISCHR(info.st_mode) && access("/dev/urandom", R_OK) == 0);
}

static void permissions(void) {
  struct stat info;
  assert(umask(027) == 022 && fclose(fopen("file", "w")) == 0 && mkdir("shut", 0500) == 0);
  usleep(1);
  assert(mode_of("file") == 0640 && mode_of("shut") == 0500);
  assert(open("shut/file", O_CREAT | O_WRONLY, 0600) == -1 && errno == EACCES);
  assert(chmod("shut", 0600) == 0 && chdir("shut") == -1 && errno == EACCES);
  assert(chmod("file", 06444) == 0 && mode_of("file") == 0444);
  assert(!fopen("file", "w") && errno == EACCES && access("file", W_OK) == -1 && fopen("file", "r"));
  assert(chown("file", getuid(), -1) == 0 && chown("file", 0, 0) == -1 && errno == EPERM);
  assert(stat("file", &info) == 0 && info.st_blksize > 0);
}

int main(void) {
  working_directory();
  devices();
  permissions();
  puts("ok");
}
