// Old and GNU names for what the C library can do anyway.
#include "internal.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__EMTERP_DEFAULT char *get_current_dir_name(void) { return getcwd(NULL, 0); }
__EMTERP_DEFAULT char *getwd(char *buffer) { return getcwd(buffer, PATH_MAX); }
__EMTERP_DEFAULT char *canonicalize_file_name(const char *path) { return realpath(path, NULL); }
__EMTERP_DEFAULT char *secure_getenv(const char *name) { return getenv(name); }
__EMTERP_DEFAULT int euidaccess(const char *path, int wanted) { return access(path, wanted); }
__EMTERP_DEFAULT int eaccess(const char *path, int wanted) { return access(path, wanted); }
__EMTERP_DEFAULT pid_t setpgrp(void) { return setpgid(0, 0); }
__EMTERP_DEFAULT time_t timelocal(struct tm *fields) { return mktime(fields); }
__EMTERP_DEFAULT int rpmatch(const char *answer) { return (*answer | 0x20) == 'y' ? 1 : (*answer | 0x20) == 'n' ? 0 : -1; }

__EMTERP_DEFAULT int getresuid(uid_t *real, uid_t *effective, uid_t *saved) {
  *real = *effective = *saved = getuid();
  return 0;
}

__EMTERP_DEFAULT int getresgid(gid_t *real, gid_t *effective, gid_t *saved) {
  *real = *effective = *saved = getgid();
  return 0;
}

__EMTERP_DEFAULT char *cuserid(char *buffer) {
  static char shared[L_cuserid];
  const char *name = getlogin();
  if (!buffer) buffer = shared;
  snprintf(buffer, L_cuserid, "%s", name ? name : "");
  return buffer;
}

__EMTERP_DEFAULT char *gets(char *line) {
  int c, length = 0;
  while ((c = getchar()) != EOF && c != '\n') line[length++] = c;
  if (c == EOF && (length == 0 || ferror(stdin))) return NULL;
  line[length] = 0;
  return line;
}

__EMTERP_DEFAULT char *tempnam(const char *dir, const char *prefix) {
  const char *chosen = getenv("TMPDIR");
  if (!chosen || access(chosen, W_OK)) chosen = dir && !access(dir, W_OK) ? dir : P_tmpdir;
  char *path;
  if (asprintf(&path, "%s/%.5sXXXXXX", chosen, prefix ? prefix : "file") < 0) return NULL;
  if (*mktemp(path)) return path;
  free(path);
  return NULL;
}
