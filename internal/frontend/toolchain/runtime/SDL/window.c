// What a window manager would do: the caption, full screen and the grab of the mouse.
#include "internal.h"

static char *caption, *icon_caption;
static bool grabbed, cursor_shown = true;

static void replace(char **kept, const char *text) {
  if (!text) return;
  char *copy = strdup(text); // text may be the old one
  free(*kept);
  *kept = copy;
}

void SDL_WM_SetCaption(const char *title, const char *icon_title) {
  replace(&caption, title);
  replace(&icon_caption, icon_title);
  if (caption) sdl2_set_title(caption);
}

void SDL_WM_GetCaption(char **title, char **icon_title) {
  if (title) *title = caption;
  if (icon_title) *icon_title = icon_caption;
}

// The window has no icon, and cannot become one.
void SDL_WM_SetIcon(SDL_Surface *icon, Uint8 *mask) {}
int SDL_WM_IconifyWindow(void) { return 0; }

int SDL_WM_ToggleFullScreen(SDL_Surface *screen) {
  if (!screen || screen != SDL_GetVideoSurface()) return 0;
  screen->flags ^= SDL_FULLSCREEN;
  return 1;
}

// A program asks for relative motion by grabbing a hidden cursor.
static void set_pointer(void) { sdl2_set_pointer(cursor_shown, grabbed && !cursor_shown); }

SDL_GrabMode SDL_WM_GrabInput(SDL_GrabMode mode) {
  if (mode != SDL_GRAB_QUERY) {
    grabbed = mode != SDL_GRAB_OFF;
    set_pointer();
  }
  return grabbed ? SDL_GRAB_ON : SDL_GRAB_OFF;
}

int SDL_ShowCursor(int state) {
  bool was = cursor_shown;
  if (state >= 0) {
    cursor_shown = state;
    set_pointer();
  }
  return was;
}
