/* A failed assertion is logged and aborts, unless the program has a handler that decides otherwise. */
#ifndef SDL_assert_h_
#define SDL_assert_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

#ifndef SDL_ASSERT_LEVEL
#ifdef __OPTIMIZE__
#define SDL_ASSERT_LEVEL 1
#else
#define SDL_ASSERT_LEVEL 2
#endif
#endif

#define SDL_FILE __FILE__
#define SDL_LINE __LINE__
#define SDL_FUNCTION __FUNCTION__
#define SDL_NULL_WHILE_LOOP_CONDITION (0)
#define SDL_TriggerBreakpoint() __builtin_trap()

typedef enum {
  SDL_ASSERTION_RETRY, SDL_ASSERTION_BREAK, SDL_ASSERTION_ABORT, SDL_ASSERTION_IGNORE, SDL_ASSERTION_ALWAYS_IGNORE
} SDL_AssertState;

typedef struct SDL_AssertData {
  int always_ignore;
  unsigned trigger_count;
  const char *condition, *filename;
  int linenum;
  const char *function;
  const struct SDL_AssertData *next;
} SDL_AssertData;
#define SDL_assert_state SDL_AssertState
#define SDL_assert_data SDL_AssertData

typedef SDL_AssertState (*SDL_AssertionHandler)(const SDL_AssertData *data, void *arg);

SDL_AssertState SDL_ReportAssertion(SDL_AssertData *data, const char *function, const char *file, int line);
void SDL_SetAssertionHandler(SDL_AssertionHandler handler, void *arg);
SDL_AssertionHandler SDL_GetAssertionHandler(void **arg);
SDL_AssertionHandler SDL_GetDefaultAssertionHandler(void);
const SDL_AssertData *SDL_GetAssertionReport(void);
void SDL_ResetAssertionReport(void);

#define SDL_disabled_assert(condition) ((void)sizeof(!(condition)))
#define SDL_enabled_assert(condition) \
  do { \
    static SDL_AssertData __assertion = {0, 0, #condition, 0, 0, 0, 0}; \
    while (!(condition) && SDL_ReportAssertion(&__assertion, SDL_FUNCTION, SDL_FILE, SDL_LINE) == SDL_ASSERTION_RETRY) {} \
  } while (0)

#define SDL_assert_always(condition) SDL_enabled_assert(condition)
#if SDL_ASSERT_LEVEL >= 1
#define SDL_assert_release(condition) SDL_enabled_assert(condition)
#else
#define SDL_assert_release(condition) SDL_disabled_assert(condition)
#endif
#if SDL_ASSERT_LEVEL >= 2
#define SDL_assert(condition) SDL_enabled_assert(condition)
#else
#define SDL_assert(condition) SDL_disabled_assert(condition)
#endif
#if SDL_ASSERT_LEVEL >= 3
#define SDL_assert_paranoid(condition) SDL_enabled_assert(condition)
#else
#define SDL_assert_paranoid(condition) SDL_disabled_assert(condition)
#endif

__EMTERP_END
#endif
