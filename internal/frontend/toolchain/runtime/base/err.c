// BSD's messages on standard error.
#include "internal.h"
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static void report(const char *format, va_list args, int with_cause) {
  int cause = errno;
  fprintf(stderr, "%s: ", __emterp_program_name());
  if (format) vfprintf(stderr, format, args);
  fprintf(stderr, "%s%s\n", format && with_cause ? ": " : "", with_cause ? strerror(cause) : "");
  errno = cause;
}

#define REPORT(format, with_cause) \
  va_list args; \
  va_start(args, format); \
  report(format, args, with_cause); \
  va_end(args)

__EMTERP_DEFAULT void vwarn(const char *format, va_list args) { report(format, args, 1); }
__EMTERP_DEFAULT void vwarnx(const char *format, va_list args) { report(format, args, 0); }
__EMTERP_DEFAULT void verr(int status, const char *format, va_list args) { report(format, args, 1), exit(status); }
__EMTERP_DEFAULT void verrx(int status, const char *format, va_list args) { report(format, args, 0), exit(status); }
__EMTERP_DEFAULT void warn(const char *format, ...) { REPORT(format, 1); }
__EMTERP_DEFAULT void warnx(const char *format, ...) { REPORT(format, 0); }
__EMTERP_DEFAULT void err(int status, const char *format, ...) { REPORT(format, 1), exit(status); }
__EMTERP_DEFAULT void errx(int status, const char *format, ...) { REPORT(format, 0), exit(status); }
