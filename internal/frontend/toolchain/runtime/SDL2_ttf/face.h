// A face is what a font file says, in the font's own units, whatever the size of the text.
// Everything is read here but the outlines, so that every host lays text out alike.
#pragma once
#include "../SDL2/internal.h"
#include <SDL_ttf.h>
#include <stdlib.h>
#include <string.h>

// The names below are global, and must not meet a program's.
#define open_face __ttf_open_face
#define close_face __ttf_close_face
#define choose_character_map __ttf_choose_character_map
#define glyph_of __ttf_glyph_of
#define find_kerning __ttf_find_kerning
#define table_kerning __ttf_table_kerning
#define kerning_of __ttf_kerning_of

enum { MAX_FONT_FILE = 1 << 26, MAX_GLYPH_SIDE = 4096, MAX_KERNING_LOOKUPS = 16 };

// The imports are in internal/host/font and internal/browser. A face_source keeps its address from font_open to font_close.
// A restored program does not call font_open again, so a host that prepares fonts must be able to do that then too.
struct face_source {
  const Uint8 *file;
  size_t size;
  size_t directory; // the offset of the face's list of tables, which is 0 except in a collection
};

// In the font's units, from the glyph's origin on the baseline, with y upwards.
struct glyph_box {
  Sint32 left, bottom, right, top;
};

// The point (x, y) of an outline goes to (xx * x + xy * y + dx, yy * y + dy) in a bitmap of w by h, with y downwards.
struct placement {
  float xx, xy, yy, dx, dy;
  Sint32 w, h;
  Sint32 stroke; // if it is not 0, what is drawn is all within that many pixels of the outline, and not its inside
};

// Each returns 1, or 0 if the font or the glyph is damaged. A glyph is given both by its index and by a character
// that maps to it. A host uses either.
// font_open checks that the host can read the face's outlines. It returns -1 on a host that reads none.
__EMTERP_BUILTIN(font_open) int __emterp_font_open(const struct face_source *face);
__EMTERP_BUILTIN(font_close) void __emterp_font_close(const struct face_source *face);
// font_measure gives the box around an outline, which is all zeros for a space.
__EMTERP_BUILTIN(font_measure) int __emterp_font_measure(const struct face_source *face, int glyph, Uint32 character, struct glyph_box *box);
// font_draw draws an outline, unhinted. It sets each of w * h bytes to how much of the pixel is covered, from 0 to 255.
__EMTERP_BUILTIN(font_draw)
int __emterp_font_draw(const struct face_source *face, int glyph, Uint32 character, const struct placement *place, Uint8 *coverage);

// A table is a part of the file. Reading beyond it gives zeros, so no offset in a file needs another check.
struct table {
  const Uint8 *data;
  size_t size;
};

INLINE int u8_at(struct table t, size_t at) { return at < t.size ? t.data[at] : 0; }
INLINE int u16_at(struct table t, size_t at) { return at < t.size && at + 1 < t.size ? t.data[at] << 8 | t.data[at + 1] : 0; }
INLINE int s16_at(struct table t, size_t at) { return (Sint16)u16_at(t, at); }
INLINE Uint32 u32_at(struct table t, size_t at) { return (Uint32)u16_at(t, at) << 16 | u16_at(t, at + 2); }
INLINE struct table rest_from(struct table t, size_t at) { return at < t.size ? (struct table){t.data + at, t.size - at} : (struct table){0}; }
INLINE bool has_tag(struct table t, size_t at, const char *tag) { return rest_from(t, at).size >= 4 && memcmp(t.data + at, tag, 4) == 0; }

struct face {
  // Games open one file at many sizes. Those fonts share a face.
  struct face *next;
  int users;
  long index, faces_in_file;
  struct face_source source;

  int units_per_em, glyph_count;
  int ascender, descender, line_gap;
  int x_height, cap_height;
  int underline_position, underline_thickness;
  int style; // TTF_STYLE_BOLD and TTF_STYLE_ITALIC
  bool fixed_width;
  char family_name[128], style_name[64];

  struct table character_map; // the chosen part of cmap
  enum { MAPS_UNICODE, MAPS_SYMBOLS, MAPS_MAC_ROMAN } mapping;
  struct table hmtx;
  int advance_count;
  struct table kern;
  struct table kerning_lookups[MAX_KERNING_LOOKUPS]; // of GPOS
  int kerning_lookup_count;
};

// open_face reads the rest of a stream. It returns NULL with an error if that is no font.
struct face *open_face(SDL_RWops *stream, long index);
void close_face(struct face *face);

void choose_character_map(struct face *face, struct table cmap);
// glyph_of returns 0 for a character that the face lacks.
int glyph_of(const struct face *face, Uint32 character);

// Glyphs beyond the list of advances have its last.
INLINE int advance_of(const struct face *face, int glyph) { return u16_at(face->hmtx, 4 * SDL_min(glyph, face->advance_count - 1)); }

void find_kerning(struct face *face, struct table gpos);
// kerning_of is for layout, and prefers GPOS. table_kerning looks only at the older table, kern.
int kerning_of(const struct face *face, int first, int second);
int table_kerning(const struct face *face, int first, int second);
