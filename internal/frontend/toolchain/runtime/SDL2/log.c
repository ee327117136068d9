// Messages, on standard error unless the program takes them.
#include "core.h"

// The last entry stands for every category beyond. Zero is the default.
static SDL_LogPriority priorities[128];
static SDL_LogPriority *priority_of(int category) { return &priorities[SDL_min((unsigned)category, SDL_arraysize(priorities) - 1)]; }

void SDL_LogSetPriority(int category, SDL_LogPriority priority) { *priority_of(category) = priority; }
void SDL_LogResetPriorities(void) { SDL_LogSetAllPriority(0); }
void forget_log_priorities(void) { SDL_LogResetPriorities(); }

void SDL_LogSetAllPriority(SDL_LogPriority priority) {
  for (size_t i = 0; i < SDL_arraysize(priorities); i++) priorities[i] = priority;
}

SDL_LogPriority SDL_LogGetPriority(int category) {
  if (*priority_of(category)) return *priority_of(category);
  switch (category) {
  case SDL_LOG_CATEGORY_APPLICATION: return SDL_LOG_PRIORITY_INFO;
  case SDL_LOG_CATEGORY_ASSERT: return SDL_LOG_PRIORITY_WARN;
  case SDL_LOG_CATEGORY_TEST: return SDL_LOG_PRIORITY_VERBOSE;
  default: return SDL_LOG_PRIORITY_ERROR;
  }
}

static void print(void *arg, int category, SDL_LogPriority priority, const char *message) {
  static const char *const names[] = {"", "VERBOSE", "DEBUG", "INFO", "WARN", "ERROR", "CRITICAL"};
  fprintf(stderr, "%s: %s\n", names[priority % SDL_NUM_LOG_PRIORITIES], message);
}

static SDL_LogOutputFunction output = print;
static void *output_arg;

void SDL_LogSetOutputFunction(SDL_LogOutputFunction function, void *arg) {
  output = function;
  output_arg = arg;
}

void SDL_LogGetOutputFunction(SDL_LogOutputFunction *function, void **arg) {
  PUT(function, output);
  PUT(arg, output_arg);
}

void SDL_LogMessageV(int category, SDL_LogPriority priority, const char *format, va_list args) {
  if (!output || !format || priority < SDL_LogGetPriority(category) || priority >= SDL_NUM_LOG_PRIORITIES) return;
  char text[SDL_MAX_LOG_MESSAGE];
  vsnprintf(text, sizeof text, format, args);
  size_t length = strlen(text);
  if (length && text[length - 1] == '\n') text[length - 1] = 0;
  output(output_arg, category, priority, text);
}

#define LOG(category, priority) \
  va_list args; \
  va_start(args, format); \
  SDL_LogMessageV(category, priority, format, args); \
  va_end(args)

void SDL_LogMessage(int category, SDL_LogPriority priority, const char *format, ...) { LOG(category, priority); }
void SDL_Log(const char *format, ...) { LOG(SDL_LOG_CATEGORY_APPLICATION, SDL_LOG_PRIORITY_INFO); }
void SDL_LogVerbose(int category, const char *format, ...) { LOG(category, SDL_LOG_PRIORITY_VERBOSE); }
void SDL_LogDebug(int category, const char *format, ...) { LOG(category, SDL_LOG_PRIORITY_DEBUG); }
void SDL_LogInfo(int category, const char *format, ...) { LOG(category, SDL_LOG_PRIORITY_INFO); }
void SDL_LogWarn(int category, const char *format, ...) { LOG(category, SDL_LOG_PRIORITY_WARN); }
void SDL_LogError(int category, const char *format, ...) { LOG(category, SDL_LOG_PRIORITY_ERROR); }
void SDL_LogCritical(int category, const char *format, ...) { LOG(category, SDL_LOG_PRIORITY_CRITICAL); }

int SDL_ShowSimpleMessageBox(Uint32 flags, const char *title, const char *message, SDL_Window *window) {
  fprintf(stderr, "%s: %s\n", title ? title : "", message ? message : "");
  return 0;
}

int SDL_ShowMessageBox(const SDL_MessageBoxData *box, int *button) {
  REQUIRE(box && box->numbuttons >= 0 && (box->buttons || !box->numbuttons), -1);
  int answer = box->numbuttons ? box->buttons[0].buttonid : -1;
  for (int i = 0; i < box->numbuttons; i++)
    if (box->buttons[i].flags & SDL_MESSAGEBOX_BUTTON_RETURNKEY_DEFAULT) answer = box->buttons[i].buttonid;
  PUT(button, answer);
  return SDL_ShowSimpleMessageBox(box->flags, box->title, box->message, box->window);
}
