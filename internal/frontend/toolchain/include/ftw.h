/* Adds ftw to wasi-libc's <ftw.h>. */
#ifndef EMTERP_FTW_H
#define EMTERP_FTW_H
#include_next <ftw.h>
#include <emterp.h>
__EMTERP_BEGIN

int ftw(const char *, int (*)(const char *, const struct stat *, int), int);

__EMTERP_END
#endif
