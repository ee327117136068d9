/* The clipboard is the program's own. The caller frees the text that it gets. */
#ifndef SDL_clipboard_h_
#define SDL_clipboard_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

int SDL_SetClipboardText(const char *text);
char *SDL_GetClipboardText(void);
SDL_bool SDL_HasClipboardText(void);
int SDL_SetPrimarySelectionText(const char *text);
char *SDL_GetPrimarySelectionText(void);
SDL_bool SDL_HasPrimarySelectionText(void);

__EMTERP_END
#endif
