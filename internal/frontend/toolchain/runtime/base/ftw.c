// The older walk of a tree, whose callback has one parameter less than nftw's.
#include "internal.h"
#include <ftw.h>

typedef int visitor(const char *, const struct stat *, int);

static _Thread_local visitor *current;

static int visit(const char *path, const struct stat *status, int kind, struct FTW *place) {
  return current(path, status, kind == FTW_SLN ? FTW_NS : kind);
}

__EMTERP_DEFAULT int ftw(const char *path, visitor *callback, int descriptors) {
  visitor *outer = current; // a callback may start another walk
  current = callback;
  int status = nftw(path, visit, descriptors, 0);
  current = outer;
  return status;
}
