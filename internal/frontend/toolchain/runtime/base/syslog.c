// The system log is standard error.
#include "internal.h"
#include <stdio.h>
#include <stdlib.h>
#include <syslog.h>

static const char *tag;
static int priorities = LOG_UPTO(LOG_DEBUG);

__EMTERP_DEFAULT void openlog(const char *name, int options, int facility) { tag = name; }
__EMTERP_DEFAULT void closelog(void) { tag = NULL; }

__EMTERP_DEFAULT int setlogmask(int mask) {
  int old = priorities;
  if (mask) priorities = mask;
  return old;
}

__EMTERP_DEFAULT void vsyslog(int priority, const char *format, va_list args) {
  int cause = errno;
  char *text;
  int length = priorities & LOG_MASK(LOG_PRI(priority)) ? vasprintf(&text, format, args) : -1;
  if (length >= 0) {
    fprintf(stderr, "%s: %s%s", tag ? tag : __emterp_program_name(), text, length > 0 && text[length - 1] == '\n' ? "" : "\n");
    free(text);
  }
  errno = cause;
}

__EMTERP_DEFAULT void syslog(int priority, const char *format, ...) {
  va_list args;
  va_start(args, format);
  vsyslog(priority, format, args);
  va_end(args);
}
