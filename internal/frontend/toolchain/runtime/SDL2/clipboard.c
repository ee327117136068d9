// The clipboard and the primary selection, which only the program itself sees.
#include "internal.h"

static char *clipboard, *selection;

static int set(char **place, const char *text) {
  char *copy = strdup(text ? text : "");
  if (!copy) return SDL_OutOfMemory();
  free(*place);
  *place = copy;
  return 0;
}

int SDL_SetClipboardText(const char *text) { return set(&clipboard, text); }
char *SDL_GetClipboardText(void) { return strdup(clipboard ? clipboard : ""); }
SDL_bool SDL_HasClipboardText(void) { return clipboard && *clipboard; }

int SDL_SetPrimarySelectionText(const char *text) { return set(&selection, text); }
char *SDL_GetPrimarySelectionText(void) { return strdup(selection ? selection : ""); }
SDL_bool SDL_HasPrimarySelectionText(void) { return selection && *selection; }
