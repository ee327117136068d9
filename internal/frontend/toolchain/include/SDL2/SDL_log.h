/* Messages on standard error. */
#ifndef SDL_log_h_
#define SDL_log_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

typedef enum {
  SDL_LOG_CATEGORY_APPLICATION, SDL_LOG_CATEGORY_ERROR, SDL_LOG_CATEGORY_ASSERT, SDL_LOG_CATEGORY_SYSTEM,
  SDL_LOG_CATEGORY_AUDIO, SDL_LOG_CATEGORY_VIDEO, SDL_LOG_CATEGORY_RENDER, SDL_LOG_CATEGORY_INPUT,
  SDL_LOG_CATEGORY_TEST, SDL_LOG_CATEGORY_CUSTOM = 19
} SDL_LogCategory;

typedef enum {
  SDL_LOG_PRIORITY_VERBOSE = 1, SDL_LOG_PRIORITY_DEBUG, SDL_LOG_PRIORITY_INFO, SDL_LOG_PRIORITY_WARN,
  SDL_LOG_PRIORITY_ERROR, SDL_LOG_PRIORITY_CRITICAL, SDL_NUM_LOG_PRIORITIES
} SDL_LogPriority;

void SDL_LogSetAllPriority(SDL_LogPriority priority);
void SDL_LogSetPriority(int category, SDL_LogPriority priority);
void SDL_LogMessageV(int category, SDL_LogPriority priority, const char *format, va_list args);
void SDL_LogMessage(int category, SDL_LogPriority priority, const char *format, ...) __attribute__((__format__(printf, 3, 4)));
#define SDL_Log(...) SDL_LogInfo(SDL_LOG_CATEGORY_APPLICATION, __VA_ARGS__)
#define SDL_LogVerbose(category, ...) SDL_LogMessage(category, SDL_LOG_PRIORITY_VERBOSE, __VA_ARGS__)
#define SDL_LogDebug(category, ...) SDL_LogMessage(category, SDL_LOG_PRIORITY_DEBUG, __VA_ARGS__)
#define SDL_LogInfo(category, ...) SDL_LogMessage(category, SDL_LOG_PRIORITY_INFO, __VA_ARGS__)
#define SDL_LogWarn(category, ...) SDL_LogMessage(category, SDL_LOG_PRIORITY_WARN, __VA_ARGS__)
#define SDL_LogError(category, ...) SDL_LogMessage(category, SDL_LOG_PRIORITY_ERROR, __VA_ARGS__)
#define SDL_LogCritical(category, ...) SDL_LogMessage(category, SDL_LOG_PRIORITY_CRITICAL, __VA_ARGS__)

__EMTERP_END
#endif
