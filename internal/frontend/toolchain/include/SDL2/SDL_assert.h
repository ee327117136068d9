/* A failed assertion is logged, and aborts. */
#ifndef SDL_assert_h_
#define SDL_assert_h_
#include "SDL_log.h"
__EMTERP_BEGIN

#define SDL_assert_release(condition) \
  ((condition) ? (void)0 : (SDL_LogCritical(SDL_LOG_CATEGORY_ASSERT, "%s:%d: assertion failed: %s", __FILE__, __LINE__, #condition), abort()))
#define SDL_assert_always SDL_assert_release
#define SDL_assert_paranoid(condition) ((void)sizeof(condition))
#ifdef __OPTIMIZE__
#define SDL_assert SDL_assert_paranoid
#else
#define SDL_assert SDL_assert_release
#endif

__EMTERP_END
#endif
