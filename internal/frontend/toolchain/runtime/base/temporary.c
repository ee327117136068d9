// Temporary files, under /tmp.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RANDOM_LENGTH = 6, ATTEMPTS = 100 };
enum claim { CREATE_FILE, CREATE_FOLDER, NAME_ONLY };

static int claim(const char *path, enum claim how) {
  if (how == CREATE_FILE) return open(path, O_RDWR | O_CREAT | O_EXCL, 0600);
  if (how == CREATE_FOLDER) return mkdir(path, 0700);
  if (access(path, F_OK) != 0) return 0;
  errno = EEXIST;
  return -1;
}

// Replaces the XXXXXX that ends path until the name is a new one.
static int claim_unique(char *path, enum claim how) {
  size_t length = strlen(path);
  if (length < RANDOM_LENGTH || strcmp(path + length - RANDOM_LENGTH, "XXXXXX") != 0) {
    errno = EINVAL;
    return -1;
  }
  unsigned char *tail = (unsigned char *)path + length - RANDOM_LENGTH;
  for (int attempt = 0; attempt < ATTEMPTS && getentropy(tail, RANDOM_LENGTH) == 0; attempt++) {
    for (int i = 0; i < RANDOM_LENGTH; i++) tail[i] = "abcdefghijklmnopqrstuvwxyz012345"[tail[i] % 32];
    int result = claim(path, how);
    if (result >= 0) return result;
    if (errno != EEXIST) break;
  }
  memset(tail, 'X', RANDOM_LENGTH);
  return -1;
}

__EMTERP_DEFAULT int mkstemp(char *path) { return claim_unique(path, CREATE_FILE); }
__EMTERP_DEFAULT char *mkdtemp(char *path) { return claim_unique(path, CREATE_FOLDER) < 0 ? NULL : path; }

__EMTERP_DEFAULT char *tmpnam(char *path) {
  static char shared[L_tmpnam];
  path = strcpy(path ? path : shared, "/tmp/tmp_XXXXXX");
  return claim_unique(path, NAME_ONLY) < 0 ? NULL : path;
}

__EMTERP_DEFAULT FILE *tmpfile(void) {
  char path[] = "/tmp/tmp_XXXXXX";
  int fd = claim_unique(path, CREATE_FILE);
  if (fd < 0) return NULL;
  unlink(path);
  FILE *file = fdopen(fd, "w+");
  if (!file) close(fd);
  return file;
}
