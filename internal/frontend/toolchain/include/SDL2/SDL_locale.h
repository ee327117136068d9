/* The language that the variable LANG names. The caller frees the list. */
#ifndef SDL_locale_h_
#define SDL_locale_h_
#include "SDL_error.h"
__EMTERP_BEGIN

typedef struct SDL_Locale { const char *language, *country; } SDL_Locale;

SDL_Locale *SDL_GetPreferredLocales(void);

__EMTERP_END
#endif
