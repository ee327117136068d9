// The measures of glyphs, and the cache that holds them.
#include "font.h"

static void free_glyph(struct glyph **slot) {
  if (!*slot) return;
  free((*slot)->smooth);
  free((*slot)->solid);
  free(*slot);
  *slot = NULL;
}

void forget_glyphs(TTF_Font *font) {
  for (int i = 0; i < CACHED_GLYPHS; i++) free_glyph(&font->glyphs[i]);
}

// snap moves a glyph's top or bottom to the edge of a pixel, which is most of what hinting does.
// Round letters reach a little past the lines that flat ones end on. They go where those lines go.
static int snap(const TTF_Font *font, int edge) {
  const struct face *face = font->face;
  const int lines[] = {0, face->x_height, face->cap_height};
  int line = edge;
  for (size_t i = 0; i < SDL_arraysize(lines); i++) {
    if (abs(edge - lines[i]) <= face->units_per_em / 40) line = lines[i];
  }
  return 64 * (round_nearest(to_fine(line, font->y_scale)) + round_nearest(to_fine(edge - line, font->y_scale)));
}

static bool measure_glyph(const TTF_Font *font, struct glyph *glyph) {
  glyph->index = glyph_of(font->face, glyph->character);
  if (!__emterp_font_measure(&font->face->source, glyph->index, glyph->character, &glyph->shape)) return false;
  struct glyph_box shape = glyph->shape;
  glyph->fine_advance = to_fine(advance_of(font->face, glyph->index), font->x_scale);
  glyph->fine_top = to_fine(shape.top, font->y_scale);
  glyph->fine_bottom = to_fine(shape.bottom, font->y_scale);
  if (font->hinting != TTF_HINTING_NONE) {
    glyph->fine_advance = 64 * round_nearest(glyph->fine_advance);
    glyph->fine_bottom = snap(font, shape.bottom);
    glyph->fine_top = SDL_max(snap(font, shape.top), glyph->fine_bottom + (shape.top > shape.bottom ? 64 : 0));
  }

  struct box *extent = &glyph->extent;
  extent->left = round_down(to_fine(shape.left, font->x_scale));
  extent->w = round_up(to_fine(shape.right, font->x_scale)) - extent->left;
  extent->top = round_up(glyph->fine_top);
  extent->h = extent->top - round_down(glyph->fine_bottom);
  if (extent->w > MAX_GLYPH_SIDE || extent->h > MAX_GLYPH_SIDE) return false;
  if (font->style & TTF_STYLE_ITALIC) extent->w += (Sint64)ITALIC_SLANT * font->height >> 16;
  if (font->style & TTF_STYLE_BOLD) extent->w += font->bold_width;
  return true;
}

struct glyph *find_glyph(TTF_Font *font, Uint32 character) {
  int style = font->style & (TTF_STYLE_BOLD | TTF_STYLE_ITALIC);
  // The odd steps put the ASCII letters of another style mostly in other slots.
  struct glyph **slot = &font->glyphs[(character + 97 * style + 131 * font->outline) % CACHED_GLYPHS];
  struct glyph *glyph = *slot;
  if (glyph && glyph->character == character && glyph->style == style && glyph->outline == font->outline) return glyph;

  free_glyph(slot);
  glyph = malloc(sizeof *glyph);
  if (!glyph) {
    SDL_OutOfMemory();
    return NULL;
  }
  *glyph = (struct glyph){.character = character, .style = style, .outline = font->outline};
  if (!measure_glyph(font, glyph)) {
    free(glyph);
    SDL_SetError("The glyph of U+%04X is damaged or too large", character);
    return NULL;
  }
  *slot = glyph;
  return glyph;
}

int TTF_GlyphIsProvided32(TTF_Font *font, Uint32 character) { return glyph_of(font->face, character); }
int TTF_GlyphIsProvided(TTF_Font *font, Uint16 character) { return glyph_of(font->face, character); }

int TTF_GlyphMetrics32(TTF_Font *font, Uint32 character, int *min_x, int *max_x, int *min_y, int *max_y, int *advance) {
  const struct glyph *glyph = check_font(font) ? find_glyph(font, character) : NULL;
  if (!glyph) return -1;
  PUT(min_x, glyph->extent.left);
  PUT(max_x, glyph->extent.left + glyph->extent.w + 2 * font->outline);
  PUT(min_y, glyph->extent.top - glyph->extent.h);
  PUT(max_y, glyph->extent.top + 2 * font->outline);
  // SDL_ttf reports a wider advance for bold, though with HarfBuzz it does not lay text out by it.
  PUT(advance, round_up(glyph->fine_advance) + (font->style & TTF_STYLE_BOLD ? font->bold_width : 0));
  return 0;
}

int TTF_GlyphMetrics(TTF_Font *font, Uint16 character, int *min_x, int *max_x, int *min_y, int *max_y, int *advance) {
  return TTF_GlyphMetrics32(font, character, min_x, max_x, min_y, max_y, advance);
}

// FreeType lessens kerning below 25 pixels to the em, lest rounding overdo it.
int TTF_GetFontKerningSize(TTF_Font *font, int first_glyph, int second_glyph) {
  if (!check_font(font)) return -1;
  int kerning = to_fine(table_kerning(font->face, first_glyph & 0xffff, second_glyph & 0xffff), font->x_scale);
  int em = round_nearest(to_fine(font->face->units_per_em, font->x_scale));
  if (em < 25) kerning = ((Sint64)kerning * em + (kerning < 0 ? -12 : 12)) / 25;
  return round_nearest(kerning);
}

int TTF_GetFontKerningSizeGlyphs32(TTF_Font *font, Uint32 first, Uint32 second) {
  return check_font(font) ? TTF_GetFontKerningSize(font, glyph_of(font->face, first), glyph_of(font->face, second)) : -1;
}

int TTF_GetFontKerningSizeGlyphs(TTF_Font *font, Uint16 first, Uint16 second) { return TTF_GetFontKerningSizeGlyphs32(font, first, second); }
