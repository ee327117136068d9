// Setting glyphs side by side, and breaking lines.
#include "font.h"

enum { MAX_FINE_WIDTH = 1 << 30 };

// Kerning is not rounded, as it is not by HarfBuzz. Only the place of each glyph is.
struct glyph *set_character(TTF_Font *font, struct text text, int index, int *fine_pen, int *x) {
  int next = 0;
  if (font->kerning && index + 1 < text.length) {
    const struct glyph *following = find_glyph(font, text.characters[index + 1]);
    if (following) next = following->index;
  }
  struct glyph *glyph = find_glyph(font, text.characters[index]);
  if (!glyph) return NULL;
  if (abs(*fine_pen) > MAX_FINE_WIDTH) {
    SDL_SetError("The text is too long");
    return NULL;
  }
  *x = round_down(*fine_pen);
  *fine_pen += glyph->fine_advance;
  if (next) *fine_pen += to_fine(kerning_of(font->face, glyph->index, next), font->x_scale);
  return glyph;
}

bool measure(TTF_Font *font, struct text text, int limit, struct line_size *size) {
  int left = 0, right = 0, top = 0, bottom = font->height, pen = 0, margin = 2 * font->outline;
  *size = (struct line_size){0};
  for (int i = 0; i < text.length; i++) {
    int x;
    const struct glyph *glyph = set_character(font, text, i, &pen, &x);
    if (!glyph) return false;
    struct box box = glyph->extent;
    left = SDL_min(left, x + box.left);
    right = SDL_max(right, x + box.left + box.w);
    top = SDL_min(top, font->ascent - box.top);
    bottom = SDL_max(bottom, font->ascent - box.top + box.h);
    int w = SDL_max(right, round_down(pen)) - left + margin;
    if (w <= limit && limit != 0) {
      size->fitting = i + 1;
      size->fitting_w = w;
    }
    if (w >= limit && limit != 0) break;
  }
  right = SDL_max(right, round_down(pen));
  size->w = right > left ? right - left + margin : 0;
  size->h = bottom - top + margin;
  size->origin_x = font->outline - left;
  size->origin_y = font->outline - top;
  return true;
}

bool wrap(TTF_Font *font, struct text *rest, int width, struct text *line) {
  int most = rest->length;
  if (width > 0) {
    struct line_size size;
    if (!measure(font, *rest, width, &size)) return false;
    most = SDL_max(size.fitting, 1);
  }
  int taken = 0, after_blank = 0;
  bool ends_in_newline = false;
  while (taken < most && !ends_in_newline) {
    Uint32 c = rest->characters[taken++];
    ends_in_newline = c == '\n' || (c == '\r' && width > 0);
    if (c == ' ' || c == '\t') after_blank = taken;
  }
  if (!ends_in_newline && taken < rest->length && after_blank > 0) taken = after_blank;
  *line = (struct text){rest->characters, ends_in_newline ? taken - 1 : taken};
  *rest = (struct text){rest->characters + taken, rest->length - taken};
  return true;
}

static bool measure_encoded(TTF_Font *font, const void *encoded, enum encoding encoding, int limit, struct line_size *size) {
  if (!check_font(font)) return false;
  struct text text = decode_text(encoded, encoding);
  bool measured = text.characters && measure(font, text, limit, size);
  free(text.characters);
  return measured;
}

static int get_size(TTF_Font *font, const void *text, enum encoding encoding, int *w, int *h) {
  struct line_size size;
  if (!measure_encoded(font, text, encoding, 0, &size)) return -1;
  PUT(w, size.w);
  PUT(h, size.h);
  return 0;
}

static int get_fit(TTF_Font *font, const void *text, enum encoding encoding, int width, int *extent, int *count) {
  struct line_size size;
  if (!measure_encoded(font, text, encoding, width, &size)) return -1;
  PUT(extent, size.fitting_w);
  PUT(count, size.fitting);
  return 0;
}

int TTF_SizeText(TTF_Font *font, const char *text, int *w, int *h) { return get_size(font, text, LATIN1, w, h); }
int TTF_SizeUTF8(TTF_Font *font, const char *text, int *w, int *h) { return get_size(font, text, UTF8, w, h); }
int TTF_SizeUNICODE(TTF_Font *font, const Uint16 *text, int *w, int *h) { return get_size(font, text, UCS2, w, h); }

int TTF_MeasureText(TTF_Font *font, const char *text, int width, int *extent, int *count) {
  return get_fit(font, text, LATIN1, width, extent, count);
}

int TTF_MeasureUTF8(TTF_Font *font, const char *text, int width, int *extent, int *count) {
  return get_fit(font, text, UTF8, width, extent, count);
}

int TTF_MeasureUNICODE(TTF_Font *font, const Uint16 *text, int width, int *extent, int *count) {
  return get_fit(font, text, UCS2, width, extent, count);
}
