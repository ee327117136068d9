// A font is a face at a size, with its style and the glyphs that it has drawn.
// Lengths are in pixels, except that "fine" ones are in 64ths of a pixel.
#pragma once
#include "face.h"

// The names below are global, and must not meet a program's.
#define check_font __ttf_check_font
#define forget_glyphs __ttf_forget_glyphs
#define find_glyph __ttf_find_glyph
#define glyph_pixels __ttf_glyph_pixels
#define decode_text __ttf_decode_text
#define set_character __ttf_set_character
#define measure __ttf_measure
#define wrap __ttf_wrap

enum { MAX_PIXELS_PER_EM = 2048, MAX_OUTLINE = 256, CACHED_GLYPHS = 256 };

// ITALIC_SLANT is SDL_ttf's, about 12 degrees, in 65,536ths.
enum { ITALIC_SLANT = 0x366a };

// A box lies around a glyph's origin on the baseline. Its top is measured upwards.
struct box {
  int left, top, w, h;
};

struct glyph {
  // The glyph is for this character and these settings, so a game that switches between styles keeps each.
  Uint32 character;
  int style, outline;

  int index;
  int fine_advance;
  struct box extent; // what SDL_ttf lays out by
  struct glyph_box shape;
  int fine_top, fine_bottom; // where the shape's top and bottom are drawn
  struct box bitmap;
  Uint8 *smooth, *solid; // each is drawn at its first use
};

struct _TTF_Font {
  struct face *face;
  SDL_RWops *stream;      // to close with the font
  Sint64 x_scale, y_scale; // from the face's units to fine lengths, in 65,536ths
  int style;              // what is added to the face's own
  int outline, hinting, kerning, align;

  int ascent, descent, height, line_skip;
  int bold_width; // what emboldening adds to a glyph
  int line_thickness, underline_row, strikethrough_row;
  struct glyph *glyphs[CACHED_GLYPHS];
};

// to_fine rounds as FreeType does, half away from zero.
INLINE int to_fine(int units, Sint64 scale) {
  Sint64 size = SDL_min((llabs(units) * scale + 0x8000) >> 16, 1 << 28);
  return units < 0 ? -size : size;
}
INLINE int round_down(int fine) { return fine >> 6; }
INLINE int round_up(int fine) { return (fine + 63) >> 6; }
INLINE int round_nearest(int fine) { return (fine + 32) >> 6; }

// check_font sets an error unless there is a font and the library is initialized.
bool check_font(const TTF_Font *font);

void forget_glyphs(TTF_Font *font);
// find_glyph returns NULL with an error for a damaged glyph. The result is valid until the next call.
struct glyph *find_glyph(TTF_Font *font, Uint32 character);
// glyph_pixels returns the bytes of the glyph's bitmap, which are up to 1 if solid and else up to 255, or NULL with an error.
const Uint8 *glyph_pixels(TTF_Font *font, struct glyph *glyph, bool solid);

enum encoding { LATIN1, UTF8, UCS2, ONE_CHARACTER };

struct text {
  Uint32 *characters;
  int length;
};

// decode_text returns characters to free, or NULL ones with an error.
struct text decode_text(const void *encoded, enum encoding encoding);

// set_character returns the glyph of a text's character and its place, and moves the pen past it.
struct glyph *set_character(TTF_Font *font, struct text text, int index, int *fine_pen, int *x);

struct line_size {
  int w, h;
  int origin_x, origin_y; // where the pen starts, and the row of the font's ascent
  int fitting, fitting_w; // how many characters fit in the limit, and their width
};

// measure stops once the width reaches a limit that is not 0. It returns false with an error if it fails.
bool measure(TTF_Font *font, struct text text, int limit, struct line_size *size);

// wrap takes the next line from rest. With a width of 0 only a newline ends a line.
bool wrap(TTF_Font *font, struct text *rest, int width, struct text *line);
