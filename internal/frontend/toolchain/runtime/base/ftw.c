// The older walk of a tree. It cannot be built on nftw, whose callback has another type and no context.
#include "internal.h"
#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

typedef int visitor(const char *, const struct stat *, int);

// The walk follows links, so it must know the directories that it is inside.
struct level {
  const struct level *up;
  struct stat status;
};

static int walk(const char *path, visitor *visit, const struct level *up) {
  struct level here = {up};
  if (stat(path, &here.status)) return up ? visit(path, &here.status, FTW_NS) : -1;
  if (!S_ISDIR(here.status.st_mode)) return visit(path, &here.status, FTW_F);
  for (; up; up = up->up) {
    if (up->status.st_dev == here.status.st_dev && up->status.st_ino == here.status.st_ino) return 0;
  }
  DIR *listing = opendir(path);
  if (!listing) return errno == EACCES ? visit(path, &here.status, FTW_DNR) : -1;
  int status = visit(path, &here.status, FTW_D);
  const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
  for (struct dirent *entry; status == 0 && (entry = readdir(listing));) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
    char *inner = NULL;
    status = asprintf(&inner, "%s%s%s", path, slash, entry->d_name) < 0 ? -1 : walk(inner, visit, &here);
    free(inner);
  }
  closedir(listing);
  return status;
}

__EMTERP_DEFAULT int ftw(const char *path, visitor *visit, int descriptors) { return walk(path, visit, NULL); }
