// SDL_ttf's renderers, for programs of SDL 1.2.
#include <SDL2/SDL_ttf.h>

#include "bridge.h"

// A colour of SDL 1.2 has anything at all in the place of alpha.
static SDL_Color opaque(SDL_Color color) { return (SDL_Color){color.r, color.g, color.b, SDL_ALPHA_OPAQUE}; }

#define RENDERERS(kind, Text, finish)                                                                      \
  void *TTF_SDL1_Render##kind##_Solid(TTF_Font *font, Text text, SDL_Color color) {                        \
    return finish(font, text, TTF_Render##kind##_Solid(font, text, opaque(color)));                        \
  }                                                                                                        \
  void *TTF_SDL1_Render##kind##_Shaded(TTF_Font *font, Text text, SDL_Color color, SDL_Color background) { \
    return finish(font, text, TTF_Render##kind##_Shaded(font, text, opaque(color), opaque(background)));   \
  }                                                                                                        \
  void *TTF_SDL1_Render##kind##_Blended(TTF_Font *font, Text text, SDL_Color color) {                      \
    return finish(font, text, TTF_Render##kind##_Blended(font, text, opaque(color)));                      \
  }

static void *whole_line(TTF_Font *font, const void *text, SDL_Surface *line) { return adopt_surface(line); }

// The older library gives a glyph's own box, which programs place by its metrics. The newer gives a line of text.
static void *glyph_box(TTF_Font *font, Uint16 character, SDL_Surface *line) {
  int left, right, bottom, top, advance;
  if (!line || TTF_GlyphMetrics(font, character, &left, &right, &bottom, &top, &advance)) return adopt_surface(line);
  SDL_Rect all = {0, 0, line->w, line->h}, box = {SDL_max(left, 0), SDL_max(TTF_FontAscent(font) - top, 0), right - left, top - bottom};
  if (!SDL_IntersectRect(&box, &all, &box)) box = (SDL_Rect){0};
  return adopt_part(line, box.x, box.y, box.w, box.h);
}

RENDERERS(Text, const char *, whole_line)
RENDERERS(UTF8, const char *, whole_line)
RENDERERS(UNICODE, const Uint16 *, whole_line)
RENDERERS(Glyph, Uint16, glyph_box)
