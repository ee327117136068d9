// Failed assertions, and the list of them.
#include "internal.h"

static SDL_AssertState log_and_abort(const SDL_AssertData *data, void *arg) {
  SDL_LogCritical(SDL_LOG_CATEGORY_ASSERT, "%s:%d: assertion failed: %s", data->filename, data->linenum, data->condition);
  return SDL_ASSERTION_ABORT;
}

static SDL_AssertionHandler handler = log_and_abort;
static void *handler_arg;
static SDL_AssertData *failed;

SDL_AssertState SDL_ReportAssertion(SDL_AssertData *data, const char *function, const char *file, int line) {
  if (data->trigger_count++ == 0) {
    data->function = function;
    data->filename = file;
    data->linenum = line;
    data->next = failed;
    failed = data;
  }
  if (data->always_ignore) return SDL_ASSERTION_IGNORE;
  SDL_AssertState state = handler(data, handler_arg);
  if (state == SDL_ASSERTION_ABORT || state == SDL_ASSERTION_BREAK) abort();
  if (state != SDL_ASSERTION_ALWAYS_IGNORE) return state;
  data->always_ignore = 1;
  return SDL_ASSERTION_IGNORE;
}

void SDL_SetAssertionHandler(SDL_AssertionHandler function, void *arg) {
  handler = function ? function : log_and_abort;
  handler_arg = function ? arg : NULL;
}

SDL_AssertionHandler SDL_GetAssertionHandler(void **arg) {
  PUT(arg, handler_arg);
  return handler;
}

SDL_AssertionHandler SDL_GetDefaultAssertionHandler(void) { return log_and_abort; }
const SDL_AssertData *SDL_GetAssertionReport(void) { return failed; }

void SDL_ResetAssertionReport(void) {
  while (failed) {
    SDL_AssertData *data = failed;
    failed = (SDL_AssertData *)data->next;
    *data = (SDL_AssertData){.condition = data->condition};
  }
}
