// SDL 2's subsystems, and its window.
#include <SDL2/SDL.h>

#include "bridge.h"

enum { MAX_PARTS = 256 };

static SDL_Window *window;
static char *title;
static SDL_Rect parts[MAX_PARTS];
static int part_count;

int sdl2_start(uint32_t subsystems) { return SDL_InitSubSystem(subsystems); }

void sdl2_stop(uint32_t subsystems) {
  if (subsystems & SDL_INIT_VIDEO && window) {
    SDL_DestroyWindow(window);
    window = NULL;
  }
  SDL_QuitSubSystem(subsystems);
}

void sdl2_desktop_size(int *w, int *h) {
  SDL_DisplayMode mode = {0};
  SDL_GetDesktopDisplayMode(0, &mode);
  *w = mode.w;
  *h = mode.h;
}

bool sdl2_open_window(int w, int h, struct picture *picture) {
  if (window) {
    int new_w, new_h;
    SDL_SetWindowSize(window, w, h);
    SDL_GetWindowSize(window, &new_w, &new_h);
    if (new_w != w || new_h != h) return false;
  } else {
    window = SDL_CreateWindow(title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, w, h, 0);
    SDL_StartTextInput();
  }
  SDL_Surface *s = window ? SDL_GetWindowSurface(window) : NULL;
  if (s) *picture = (struct picture){s->pixels, s->w, s->h, s->pitch, 32};
  return s;
}

void sdl2_set_title(const char *text) {
  free(title);
  title = strdup(text);
  if (window) SDL_SetWindowTitle(window, title);
}

void sdl2_present(int x, int y, int w, int h, bool last) {
  SDL_Rect part = {x, y, w, h};
  if (part_count < MAX_PARTS) parts[part_count++] = part;
  else SDL_UnionRect(&parts[MAX_PARTS - 1], &part, &parts[MAX_PARTS - 1]);
  if (!last) return;
  SDL_UpdateWindowSurfaceRects(window, parts, part_count);
  part_count = 0;
}

void sdl2_set_pointer(bool shown, bool captured) {
  SDL_ShowCursor(shown);
  SDL_SetRelativeMouseMode(captured);
}

// The caller posts the motion itself.
void sdl2_warp_mouse(int x, int y) {
  SDL_EventState(SDL_MOUSEMOTION, SDL_DISABLE);
  SDL_WarpMouseInWindow(window, x, y);
  SDL_EventState(SDL_MOUSEMOTION, SDL_ENABLE);
}
