// Messages on standard error.
#include "internal.h"

// The last entry stands for every custom category. Zero is the default.
static SDL_LogPriority priorities[SDL_LOG_CATEGORY_CUSTOM + 1];

static SDL_LogPriority *priority_of(int category) { return &priorities[SDL_min((unsigned)category, SDL_LOG_CATEGORY_CUSTOM)]; }

void SDL_LogSetPriority(int category, SDL_LogPriority priority) { *priority_of(category) = priority; }

void SDL_LogSetAllPriority(SDL_LogPriority priority) {
  for (size_t i = 0; i < SDL_arraysize(priorities); i++) priorities[i] = priority;
}

void SDL_LogMessageV(int category, SDL_LogPriority priority, const char *format, va_list args) {
  static const char *const names[] = {NULL, "VERBOSE", "DEBUG", "INFO", "WARN", "ERROR", "CRITICAL"};
  SDL_LogPriority least = *priority_of(category);
  if (!least) least = category == SDL_LOG_CATEGORY_APPLICATION ? SDL_LOG_PRIORITY_INFO : SDL_LOG_PRIORITY_ERROR;
  if (priority < least || priority >= SDL_NUM_LOG_PRIORITIES) return;
  char text[4096];
  vsnprintf(text, sizeof text, format, args);
  size_t length = strlen(text);
  fprintf(stderr, "%s: %s%s", names[priority], text, length && text[length - 1] == '\n' ? "" : "\n");
}

void SDL_LogMessage(int category, SDL_LogPriority priority, const char *format, ...) {
  va_list args;
  va_start(args, format);
  SDL_LogMessageV(category, priority, format, args);
  va_end(args);
}

int SDL_ShowSimpleMessageBox(Uint32 flags, const char *title, const char *message, SDL_Window *window) {
  fprintf(stderr, "%s: %s\n", title ? title : "", message ? message : "");
  return 0;
}
