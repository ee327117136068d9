// The one window, and the screen: the frame that it last showed.
#include "core.h"
#include "opengl.h"

struct screen screen;
SDL_Window *the_window;

// The window is static, so that a pointer to a destroyed one can be refused.
static SDL_Window only_window;

bool check_window(const SDL_Window *window) {
  if (window && window == the_window) return true;
  SDL_SetError("Invalid window");
  return false;
}

__EMTERP_DEFAULT void window_resized(SDL_Renderer *renderer) {}
__EMTERP_DEFAULT void forget_window_data(void) {}
__EMTERP_DEFAULT void __gles_resize(int w, int h) {}
__EMTERP_DEFAULT void release_renderer(SDL_Renderer *renderer) {}

void show_screen(void) {
  feed_speaker();
  screen.frames++;
  __emterp_sdl_present(&screen);
}

static void drop_surface(SDL_Window *window) {
  if (window->surface) window->surface->flags &= ~SDL_DONTFREE;
  SDL_FreeSurface(window->surface);
  window->surface = NULL;
}

static bool resize(SDL_Window *window, int w, int h) {
  if (w > MAX_WINDOW_SIDE || h > MAX_WINDOW_SIDE)
    return SDL_SetError("A window cannot be %dx%d: its sides are limited to %d", w, h, MAX_WINDOW_SIDE), false;
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, w, h, 32, SDL_PIXELFORMAT_RGB888);
  void *shown = calloc(w * h, 4);
  if (!surface || !shown) return SDL_FreeSurface(surface), free(shown), SDL_OutOfMemory(), false;
  drop_surface(window);
  surface->flags |= SDL_DONTFREE;
  window->surface = surface, window->w = w, window->h = h;
  void *old = screen.pixels;
  screen.pixels = shown, screen.w = w, screen.h = h;
  free(old);
  __gles_resize(w, h);
  return true;
}

static int place(int position, int room, int otherwise) {
  if (SDL_WINDOWPOS_ISCENTERED(position)) return room / 2;
  return SDL_WINDOWPOS_ISUNDEFINED(position) ? otherwise : position;
}

static SDL_Point place_window(const SDL_Window *window, int x, int y) {
  return (SDL_Point){place(x, DISPLAY_WIDTH - window->w, window->position.x), place(y, DISPLAY_HEIGHT - window->h, window->position.y)};
}

SDL_Window *SDL_CreateWindow(const char *title, int x, int y, int w, int h, Uint32 flags) {
  if (the_window) return SDL_SetError("Only one window can be open"), NULL;
  if (!SDL_WasInit(SDL_INIT_VIDEO)) SDL_InitSubSystem(SDL_INIT_VIDEO);
  if (flags & SDL_WINDOW_FULLSCREEN && (w <= 0 || h <= 0)) w = DISPLAY_WIDTH, h = DISPLAY_HEIGHT;
  only_window = (SDL_Window){(flags & ~SDL_WINDOW_SHOWN) | SDL_WINDOW_HIDDEN | SDL_WINDOW_INPUT_FOCUS | SDL_WINDOW_MOUSE_FOCUS};
  if (!resize(&only_window, SDL_max(w, 1), SDL_max(h, 1))) return NULL;
  the_window = &only_window;
  SDL_SetWindowTitle(the_window, title);
  the_window->position = place_window(the_window, x, y);
  if (!(flags & SDL_WINDOW_HIDDEN)) SDL_ShowWindow(the_window);
  return the_window;
}

void SDL_DestroyWindow(SDL_Window *window) {
  if (!window || window != the_window) return;
  if (window->renderer) release_renderer(window->renderer);
  drop_surface(window);
  forget_window_data();
  the_window = NULL;
  void *shown = screen.pixels;
  screen.pixels = NULL;
  free(shown);
}

static int limit(int size, int least, int most) { return most && size > most ? most : SDL_max(size, least); }

void SDL_SetWindowSize(SDL_Window *window, int w, int h) {
  if (!check_window(window)) return;
  REQUIRE(w > 0 && h > 0, (void)0);
  w = limit(w, window->min_size.x, window->max_size.x);
  h = limit(h, window->min_size.y, window->max_size.y);
  if ((w == window->w && h == window->h) || !resize(window, w, h)) return;
  if (window->renderer) window_resized(window->renderer);
  push_window_event(SDL_WINDOWEVENT_SIZE_CHANGED, w, h);
}

void SDL_GetWindowSize(SDL_Window *window, int *w, int *h) {
  if (!check_window(window)) return;
  PUT(w, window->w), PUT(h, window->h);
}

void SDL_SetWindowTitle(SDL_Window *window, const char *title) {
  if (!check_window(window)) return;
  if (title != screen.title) strlcpy(screen.title, title ? title : "", sizeof screen.title);
}

SDL_Surface *SDL_GetWindowSurface(SDL_Window *window) {
  if (!check_window(window)) return NULL;
  return window->surface;
}

int SDL_UpdateWindowSurfaceRects(SDL_Window *window, const SDL_Rect *rects, int count) {
  if (!check_window(window)) return -1;
  REQUIRE(rects, -1);
  SDL_Surface *s = window->surface;
  SDL_Rect all = bounds(s), r;
  for (int i = 0; i < count; i++)
    if (SDL_IntersectRect(rects + i, &all, &r))
      copy_rows((Uint32 *)screen.pixels + r.y * s->w + r.x, s->pitch, pixel_at(s, r.x, r.y), s->pitch, r.w * 4, r.h);
  show_screen();
  return 0;
}

int SDL_UpdateWindowSurface(SDL_Window *window) {
  return SDL_UpdateWindowSurfaceRects(window, &(SDL_Rect){0, 0, MAX_WINDOW_SIDE, MAX_WINDOW_SIDE}, 1);
}

void SDL_ShowWindow(SDL_Window *window) {
  if (!check_window(window) || window->flags & SDL_WINDOW_SHOWN) return;
  window->flags ^= SDL_WINDOW_SHOWN | SDL_WINDOW_HIDDEN;
  push_window_event(SDL_WINDOWEVENT_SHOWN, 0, 0);
  push_window_event(SDL_WINDOWEVENT_EXPOSED, 0, 0);
  push_window_event(SDL_WINDOWEVENT_FOCUS_GAINED, 0, 0);
}

void SDL_HideWindow(SDL_Window *window) {
  if (!check_window(window) || window->flags & SDL_WINDOW_HIDDEN) return;
  window->flags ^= SDL_WINDOW_SHOWN | SDL_WINDOW_HIDDEN;
  push_window_event(SDL_WINDOWEVENT_HIDDEN, 0, 0);
}

void SDL_SetWindowPosition(SDL_Window *window, int x, int y) {
  if (check_window(window)) window->position = place_window(window, x, y);
}

void SDL_GetWindowSizeInPixels(SDL_Window *window, int *w, int *h) { SDL_GetWindowSize(window, w, h); }
const char *SDL_GetWindowTitle(SDL_Window *window) { return check_window(window) ? screen.title : ""; }
Uint32 SDL_GetWindowID(SDL_Window *window) { return check_window(window) ? WINDOW_ID : 0; }
SDL_Window *SDL_GetWindowFromID(Uint32 id) { return id == WINDOW_ID ? the_window : NULL; }
Uint32 SDL_GetWindowFlags(SDL_Window *window) { return check_window(window) ? window->flags : 0; }
Uint32 SDL_GetWindowPixelFormat(SDL_Window *window) { return check_window(window) ? SDL_PIXELFORMAT_RGB888 : SDL_PIXELFORMAT_UNKNOWN; }
