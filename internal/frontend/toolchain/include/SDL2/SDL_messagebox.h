/* A message box is a line on standard error. It is answered with the button for Return, or else the first. */
#ifndef SDL_messagebox_h_
#define SDL_messagebox_h_
#include "SDL_video.h"
__EMTERP_BEGIN

typedef enum {
  SDL_MESSAGEBOX_ERROR = 0x10, SDL_MESSAGEBOX_WARNING = 0x20, SDL_MESSAGEBOX_INFORMATION = 0x40,
  SDL_MESSAGEBOX_BUTTONS_LEFT_TO_RIGHT = 0x80, SDL_MESSAGEBOX_BUTTONS_RIGHT_TO_LEFT = 0x100
} SDL_MessageBoxFlags;

typedef enum {
  SDL_MESSAGEBOX_BUTTON_RETURNKEY_DEFAULT = 1, SDL_MESSAGEBOX_BUTTON_ESCAPEKEY_DEFAULT = 2
} SDL_MessageBoxButtonFlags;

typedef enum {
  SDL_MESSAGEBOX_COLOR_BACKGROUND, SDL_MESSAGEBOX_COLOR_TEXT, SDL_MESSAGEBOX_COLOR_BUTTON_BORDER,
  SDL_MESSAGEBOX_COLOR_BUTTON_BACKGROUND, SDL_MESSAGEBOX_COLOR_BUTTON_SELECTED, SDL_MESSAGEBOX_COLOR_MAX
} SDL_MessageBoxColorType;

typedef struct SDL_MessageBoxColor { Uint8 r, g, b; } SDL_MessageBoxColor;
typedef struct SDL_MessageBoxColorScheme { SDL_MessageBoxColor colors[SDL_MESSAGEBOX_COLOR_MAX]; } SDL_MessageBoxColorScheme;

typedef struct SDL_MessageBoxButtonData {
  Uint32 flags;
  int buttonid;
  const char *text;
} SDL_MessageBoxButtonData;

typedef struct SDL_MessageBoxData {
  Uint32 flags;
  SDL_Window *window;
  const char *title, *message;
  int numbuttons;
  const SDL_MessageBoxButtonData *buttons;
  const SDL_MessageBoxColorScheme *colorScheme;
} SDL_MessageBoxData;

int SDL_ShowMessageBox(const SDL_MessageBoxData *box, int *button);
int SDL_ShowSimpleMessageBox(Uint32 flags, const char *title, const char *message, SDL_Window *window);

__EMTERP_END
#endif
