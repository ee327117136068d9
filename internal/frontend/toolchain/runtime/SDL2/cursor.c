// The mouse's cursor. It is not drawn into frames: the host finds it beside the screen.
#include "core.h"

enum { BLACK = 0xff000000, WHITE = 0xffffffff };

struct SDL_Cursor {
  SDL_SystemCursor shape;
  bool blank;
  struct cursor_picture picture; // it has no size in a system cursor
};

static SDL_Cursor arrow, *current = &arrow;
static bool hidden;

static void update_screen(void) {
  Uint32 flags = (screen.flags & ~(0xffu << SCREEN_CURSOR_SHIFT)) | current->shape << SCREEN_CURSOR_SHIFT;
  flags = with_flag(flags, SCREEN_HIDES_CURSOR, hidden || current->blank);
  screen.flags = with_flag(flags, SCREEN_HAS_CURSOR_PICTURE, current->picture.w > 0);
  screen.cursor = &current->picture;
}

static SDL_Cursor *new_cursor(int w, int h) {
  SDL_Cursor *cursor = calloc(1, sizeof *cursor + w * h * sizeof(Uint32));
  if (!cursor) return null_after(SDL_OutOfMemory());
  cursor->picture.w = w;
  cursor->picture.h = h;
  return cursor;
}

SDL_Cursor *SDL_CreateSystemCursor(SDL_SystemCursor shape) {
  REQUIRE(shape < SDL_NUM_SYSTEM_CURSORS, NULL);
  SDL_Cursor *cursor = new_cursor(0, 0);
  if (cursor) cursor->shape = shape;
  return cursor;
}

static bool check_shape(int w, int h, int hot_x, int hot_y) {
  REQUIRE(w <= MAX_WINDOW_SIDE && h <= MAX_WINDOW_SIDE, false);
  if (hot_x >= 0 && hot_y >= 0 && hot_x < w && hot_y < h) return true;
  SDL_SetError("Cursor hot spot doesn't lie within cursor");
  return false;
}

static SDL_Cursor *finish(SDL_Cursor *cursor, int hot_x, int hot_y) {
  struct cursor_picture *picture = &cursor->picture;
  picture->hot_x = hot_x;
  picture->hot_y = hot_y;
  cursor->blank = true;
  for (int i = 0; i < picture->w * picture->h; i++) cursor->blank &= picture->pixels[i] >> 24 == 0;
  return cursor;
}

SDL_Cursor *SDL_CreateCursor(const Uint8 *data, const Uint8 *mask, int w, int h, int hot_x, int hot_y) {
  REQUIRE(data && mask, NULL);
  if (!check_shape(w, h, hot_x, hot_y)) return NULL;
  SDL_Cursor *cursor = new_cursor((w + 7) & ~7, h); // rows are whole bytes
  if (!cursor) return NULL;
  for (int i = 0; i < cursor->picture.w * h; i++) {
    int bit = 0x80 >> i % 8;
    if (data[i / 8] & bit) cursor->picture.pixels[i] = BLACK;
    else if (mask[i / 8] & bit) cursor->picture.pixels[i] = WHITE;
  }
  return finish(cursor, hot_x, hot_y);
}

SDL_Cursor *SDL_CreateColorCursor(SDL_Surface *surface, int hot_x, int hot_y) {
  REQUIRE(surface, NULL);
  if (!check_shape(surface->w, surface->h, hot_x, hot_y)) return NULL;
  SDL_Surface *converted = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_ABGR8888, 0);
  SDL_Cursor *cursor = converted ? new_cursor(surface->w, surface->h) : NULL;
  if (cursor) memcpy(cursor->picture.pixels, converted->pixels, surface->w * surface->h * sizeof(Uint32));
  SDL_FreeSurface(converted);
  return cursor ? finish(cursor, hot_x, hot_y) : NULL;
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
