// The mouse's cursor. The host learns its shape from the screen. A program's own picture shows as the arrow, or not at all if it is blank.
#include "core.h"

struct SDL_Cursor {
  SDL_SystemCursor shape;
  bool blank;
};

static SDL_Cursor arrow, *current = &arrow;
static bool hidden;

static void update_screen(void) {
  screen.flags &= ~(0xffu << SCREEN_CURSOR_SHIFT);
  screen.flags = with_flag(screen.flags | current->shape << SCREEN_CURSOR_SHIFT, SCREEN_HIDES_CURSOR, hidden || current->blank);
}

static SDL_Cursor *new_cursor(SDL_Cursor value) {
  SDL_Cursor *cursor = malloc(sizeof *cursor);
  if (!cursor) return null_after(SDL_OutOfMemory());
  *cursor = value;
  return cursor;
}

SDL_Cursor *SDL_CreateSystemCursor(SDL_SystemCursor shape) {
  REQUIRE(shape < SDL_NUM_SYSTEM_CURSORS, NULL);
  return new_cursor((SDL_Cursor){shape});
}

static bool check_hot_spot(int w, int h, int x, int y) {
  if (w <= MAX_WINDOW_SIDE && h <= MAX_WINDOW_SIDE && x >= 0 && y >= 0 && x < w && y < h) return true;
  SDL_SetError("Cursor hot spot doesn't lie within cursor");
  return false;
}

SDL_Cursor *SDL_CreateCursor(const Uint8 *data, const Uint8 *mask, int w, int h, int hot_x, int hot_y) {
  REQUIRE(data && mask, NULL);
  if (!check_hot_spot(w, h, hot_x, hot_y)) return NULL;
  bool blank = true;
  for (int i = 0; i < (w + 7) / 8 * h; i++) blank &= !data[i] && !mask[i];
  return new_cursor((SDL_Cursor){.blank = blank});
}

SDL_Cursor *SDL_CreateColorCursor(SDL_Surface *surface, int hot_x, int hot_y) {
  REQUIRE(surface, NULL);
  if (!check_hot_spot(surface->w, surface->h, hot_x, hot_y)) return NULL;
  SDL_Surface *picture = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_ARGB8888, 0);
  if (!picture) return NULL;
  bool blank = true;
  for (int i = 0; i < picture->w * picture->h; i++) blank &= ((Uint32 *)picture->pixels)[i] >> 24 == 0;
  SDL_FreeSurface(picture);
  return new_cursor((SDL_Cursor){.blank = blank});
}

void SDL_SetCursor(SDL_Cursor *cursor) {
  if (cursor) current = cursor;
  update_screen();
}

SDL_Cursor *SDL_GetCursor(void) { return current; }
SDL_Cursor *SDL_GetDefaultCursor(void) { return &arrow; }

void SDL_FreeCursor(SDL_Cursor *cursor) {
  if (cursor == current) SDL_SetCursor(&arrow);
  if (cursor != &arrow) free(cursor);
}

int SDL_ShowCursor(int state) {
  bool was_shown = !hidden;
  if (state >= 0) hidden = !state;
  update_screen();
  return was_shown;
}
