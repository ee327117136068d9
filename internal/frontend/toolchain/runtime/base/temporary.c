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

static int claim(const char *path, enum claim how, int flags) {
  if (how == CREATE_FILE) return open(path, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
  if (how == CREATE_FOLDER) return mkdir(path, 0700);
  if (access(path, F_OK) != 0) return 0;
  errno = EEXIST;
  return -1;
}

// Replaces the XXXXXX before the path's suffix until the name is a new one.
static int claim_suffixed(char *path, int suffix_length, enum claim how, int flags) {
  long length = (long)strlen(path) - suffix_length;
  if (suffix_length < 0 || length < RANDOM_LENGTH || memcmp(path + length - RANDOM_LENGTH, "XXXXXX", RANDOM_LENGTH) != 0) {
    errno = EINVAL;
    return -1;
  }
  unsigned char *tail = (unsigned char *)path + length - RANDOM_LENGTH;
  for (int attempt = 0; attempt < ATTEMPTS && getentropy(tail, RANDOM_LENGTH) == 0; attempt++) {
    for (int i = 0; i < RANDOM_LENGTH; i++) tail[i] = "abcdefghijklmnopqrstuvwxyz012345"[tail[i] % 32];
    int result = claim(path, how, flags);
    if (result >= 0) return result;
    if (errno != EEXIST) break;
  }
  memset(tail, 'X', RANDOM_LENGTH);
  return -1;
}

static int claim_unique(char *path, enum claim how) { return claim_suffixed(path, 0, how, 0); }

__EMTERP_DEFAULT char *mktemp(char *path) {
  if (claim_unique(path, NAME_ONLY) < 0) *path = 0;
  return path;
}

__EMTERP_DEFAULT int mkostemps(char *path, int suffix_length, int flags) { return claim_suffixed(path, suffix_length, CREATE_FILE, flags); }
__EMTERP_DEFAULT int mkstemps(char *path, int suffix_length) { return claim_suffixed(path, suffix_length, CREATE_FILE, 0); }
__EMTERP_DEFAULT int mkostemp(char *path, int flags) { return claim_suffixed(path, 0, CREATE_FILE, flags); }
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
