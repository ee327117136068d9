// GNU's messages on standard error.
#include "internal.h"
#include <error.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

__EMTERP_DEFAULT void (*error_print_progname)(void);
__EMTERP_DEFAULT unsigned error_message_count;
__EMTERP_DEFAULT int error_one_per_line;

static void report(int status, int cause, const char *file, unsigned line, const char *format, va_list args) {
  fflush(stdout);
  if (error_print_progname) {
    error_print_progname();
  } else {
    fprintf(stderr, "%s:%s", program_invocation_name, file ? "" : " ");
  }
  if (file) fprintf(stderr, "%s:%u: ", file, line);
  vfprintf(stderr, format, args);
  fprintf(stderr, "%s%s\n", cause ? ": " : "", cause ? strerror(cause) : "");
  error_message_count++;
  if (status) exit(status);
}

__EMTERP_DEFAULT void error(int status, int cause, const char *format, ...) {
  va_list args;
  va_start(args, format);
  report(status, cause, NULL, 0, format, args);
  va_end(args);
}

__EMTERP_DEFAULT void error_at_line(int status, int cause, const char *file, unsigned line, const char *format, ...) {
  static const char *last_file;
  static unsigned last_line;
  if (error_one_per_line) {
    if (line == last_line && file && last_file && strcmp(file, last_file) == 0) return;
    last_file = file;
    last_line = line;
  }
  va_list args;
  va_start(args, format);
  report(status, cause, file, line, format, args);
  va_end(args);
}
