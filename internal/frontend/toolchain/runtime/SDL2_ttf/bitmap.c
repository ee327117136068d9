// The bitmaps of glyphs. The host draws the outline, and solid and bold ones are made from that.
#include "font.h"
#include <math.h>

// place_glyph sets the box of the glyph's bitmap, with room for emboldening.
static struct placement place_glyph(const TTF_Font *font, struct glyph *glyph) {
  struct glyph_box shape = glyph->shape;
  float top = glyph->fine_top / 64.0f, bottom = glyph->fine_bottom / 64.0f;
  float slant = glyph->style & TTF_STYLE_ITALIC ? ITALIC_SLANT / 65536.0f : 0;
  float x_scale = font->x_scale / (64 * 65536.0f);
  float y_scale = shape.top > shape.bottom ? (top - bottom) / (shape.top - shape.bottom) : 0;
  float rise = bottom - shape.bottom * y_scale; // of the baseline, by snapping

  struct box *box = &glyph->bitmap;
  box->left = (int)floorf(shape.left * x_scale + bottom * slant) - glyph->outline;
  box->w = (int)ceilf(shape.right * x_scale + top * slant) + glyph->outline - box->left;
  box->top = glyph->extent.top + glyph->outline;
  box->h = glyph->extent.h + 2 * glyph->outline;
  if (glyph->style & TTF_STYLE_BOLD) box->w += font->bold_width;
  return (struct placement){
      .xx = x_scale, .xy = y_scale * slant, .dx = rise * slant - box->left,
      .yy = -y_scale, .dy = box->top - rise,
      .w = box->w, .h = box->h, .stroke = glyph->outline,
  };
}

// is_thin_stroke reports whether a pixel has the most of a stroke that lies across two, and so would vanish.
// The pixel is at a place among count others, which are step bytes apart.
static bool is_thin_stroke(const Uint8 *pixel, int place, int count, int step) {
  enum { FAINT = 32, ENOUGH = 128 };
  int near[5];
  for (int i = -2; i <= 2; i++) near[i + 2] = place + i >= 0 && place + i < count ? pixel[i * step] : 0;
  int here = near[2], before = near[1], after = near[3];
  if (here <= before || here < after) return false;
  if (before > after) return here + before >= ENOUGH && near[0] < FAINT && after < FAINT;
  return here + after >= ENOUGH && near[4] < FAINT && before < FAINT;
}

static void make_solid(const Uint8 *coverage, Uint8 *solid, int w, int h) {
  for (int y = 0; y < h; y++) {
    for (int x = 0; x < w; x++) {
      const Uint8 *pixel = coverage + y * w + x;
      solid[y * w + x] = *pixel >= 128 || is_thin_stroke(pixel, x, w, 1) || is_thin_stroke(pixel, y, h, w);
    }
  }
}

// embolden smears the glyph to the right.
static void embolden(Uint8 *pixels, struct box box, int width, int most) {
  for (Uint8 *row = pixels; row < pixels + box.w * box.h; row += box.w) {
    for (int pass = 0; pass < width; pass++) {
      for (int x = box.w - 1; x > 0; x--) row[x] = SDL_min(row[x] + row[x - 1], most);
    }
  }
}

static Uint8 *draw(const TTF_Font *font, struct glyph *glyph, bool solid) {
  struct placement place = place_glyph(font, glyph);
  size_t size = place.w * place.h;
  Uint8 *coverage = malloc(size + 1);
  Uint8 *pixels = solid ? malloc(size + 1) : coverage;
  bool allocated = coverage && pixels;
  bool drawn = allocated && (size == 0 || __emterp_font_draw(&font->face->source, glyph->index, glyph->character, &place, coverage));
  if (drawn && solid) make_solid(coverage, pixels, place.w, place.h);
  if (solid) free(coverage);
  if (!drawn) {
    free(pixels);
    if (allocated) SDL_SetError("The glyph of U+%04X is damaged or too large", glyph->character);
    else SDL_OutOfMemory();
    return NULL;
  }
  if (glyph->style & TTF_STYLE_BOLD) embolden(pixels, glyph->bitmap, font->bold_width, solid ? 1 : 255);
  return pixels;
}

const Uint8 *glyph_pixels(TTF_Font *font, struct glyph *glyph, bool solid) {
  Uint8 **kept = solid ? &glyph->solid : &glyph->smooth;
  if (!*kept) *kept = draw(font, glyph, solid);
  return *kept;
}
