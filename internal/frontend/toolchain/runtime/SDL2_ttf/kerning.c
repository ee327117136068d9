// How much closer a pair of glyphs is set, from the table GPOS or the older kern.
#include "face.h"

enum { PAIR_LOOKUP = 2, EXTENSION_LOOKUP = 9 };
enum { X_ADVANCE = 4 }; // a bit of a value's format
enum { MAX_SUBTABLES = 256, MAX_FEATURES = 256 };

// follow goes to where a 16-bit offset leads. An offset of 0 leads nowhere.
static struct table follow(struct table t, size_t at) { return u16_at(t, at) ? rest_from(t, u16_at(t, at)) : (struct table){0}; }

// find_record searches count records of a size, which are sorted by the glyph that each begins with.
// It returns the last that begins at or before glyph.
static struct table find_record(struct table records, int count, int size, int glyph) {
  int low = 0, high = count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (u16_at(records, middle * size) <= glyph) low = middle + 1;
    else high = middle;
  }
  return low > 0 ? rest_from(records, (low - 1) * size) : (struct table){0};
}

// coverage_index returns a glyph's place in a set of glyphs, or -1.
static int coverage_index(struct table set, int glyph) {
  bool has_ranges = u16_at(set, 0) == 2;
  struct table records = rest_from(set, 4);
  struct table found = find_record(records, u16_at(set, 2), has_ranges ? 6 : 2, glyph);
  if (!found.data) return -1;
  if (has_ranges) return glyph <= u16_at(found, 2) ? u16_at(found, 4) + glyph - u16_at(found, 0) : -1;
  return glyph == u16_at(found, 0) ? (found.data - records.data) / 2 : -1;
}

static int class_of(struct table classes, int glyph) {
  if (u16_at(classes, 0) == 1) {
    int index = glyph - u16_at(classes, 2);
    return index >= 0 && index < u16_at(classes, 4) ? u16_at(classes, 6 + 2 * index) : 0;
  }
  struct table range = find_record(rest_from(classes, 4), u16_at(classes, 2), 6, glyph);
  return glyph <= u16_at(range, 2) ? u16_at(range, 4) : 0;
}

// A value has two bytes for each bit of its format.
static int value_size(int format) { return 2 * __builtin_popcount(format); }

// apply_pairs reports whether a subtable has the pair, and adds its change to the first glyph's advance.
static bool apply_pairs(struct table pairs, int first, int second, int *kerning) {
  int index = coverage_index(follow(pairs, 2), first);
  if (index < 0) return false;
  int format = u16_at(pairs, 4), size = value_size(format) + value_size(u16_at(pairs, 6));
  struct table value;
  if (u16_at(pairs, 0) == 1) {
    struct table seconds = follow(pairs, 10 + 2 * index);
    struct table found = find_record(rest_from(seconds, 2), u16_at(seconds, 0), 2 + size, second);
    if (!found.data || u16_at(found, 0) != second) return false;
    value = rest_from(found, 2);
  } else {
    size_t row = class_of(follow(pairs, 8), first), column = class_of(follow(pairs, 10), second);
    value = rest_from(pairs, 16 + (row * u16_at(pairs, 14) + column) * size);
  }
  if (format & X_ADVANCE) *kerning += s16_at(value, value_size(format & (X_ADVANCE - 1)));
  return true;
}

static void apply_lookup(struct table lookup, int first, int second, int *kerning) {
  for (int i = 0; i < SDL_min(u16_at(lookup, 4), MAX_SUBTABLES); i++) {
    struct table subtable = follow(lookup, 6 + 2 * i);
    int type = u16_at(lookup, 0);
    if (type == EXTENSION_LOOKUP) {
      type = u16_at(subtable, 2);
      subtable = rest_from(subtable, u32_at(subtable, 4));
    }
    if (type != PAIR_LOOKUP || apply_pairs(subtable, first, second, kerning)) return;
  }
}

// default_language returns the list of features for text whose script is not known, as SDL_ttf's is not.
static struct table default_language(struct table scripts) {
  const char *const preferred[] = {"DFLT", "dflt", "latn"};
  for (size_t p = 0; p < SDL_arraysize(preferred); p++) {
    for (int i = 0; i < u16_at(scripts, 0); i++) {
      if (has_tag(scripts, 2 + 6 * i, preferred[p])) return follow(follow(scripts, 6 + 6 * i), 0);
    }
  }
  return (struct table){0};
}

void find_kerning(struct face *face, struct table gpos) {
  struct table language = default_language(follow(gpos, 4)), features = follow(gpos, 6), lookups = follow(gpos, 8);
  for (int i = 0; i < SDL_min(u16_at(language, 4), MAX_FEATURES); i++) {
    size_t record = 2 + 6 * u16_at(language, 6 + 2 * i);
    if (!has_tag(features, record, "kern")) continue;
    struct table feature = follow(features, record + 4);
    face->kerning_lookup_count = SDL_min(u16_at(feature, 2), MAX_KERNING_LOOKUPS);
    for (int j = 0; j < face->kerning_lookup_count; j++) face->kerning_lookups[j] = follow(lookups, 2 + 2 * u16_at(feature, 4 + 2 * j));
    return;
  }
}

static int search_pairs(struct table subtable, Uint32 pair) {
  int low = 0, high = u16_at(subtable, 6);
  while (low < high) {
    int middle = (low + high) / 2;
    Uint32 found = u32_at(subtable, 14 + 6 * middle);
    if (found == pair) return s16_at(subtable, 18 + 6 * middle);
    if (found < pair) low = middle + 1;
    else high = middle;
  }
  return 0;
}

int table_kerning(const struct face *face, int first, int second) {
  enum { HORIZONTAL_PAIRS = 1 };
  int kerning = 0;
  struct table subtable = rest_from(face->kern, 4);
  for (int i = 0; i < SDL_min(u16_at(face->kern, 2), MAX_SUBTABLES); i++) {
    if (u16_at(subtable, 4) == HORIZONTAL_PAIRS) kerning += search_pairs(subtable, (Uint32)first << 16 | second);
    subtable = rest_from(subtable, u16_at(subtable, 2));
  }
  return kerning;
}

int kerning_of(const struct face *face, int first, int second) {
  if (face->kerning_lookup_count == 0) return table_kerning(face, first, second);
  int kerning = 0;
  for (int i = 0; i < face->kerning_lookup_count; i++) apply_lookup(face->kerning_lookups[i], first, second, &kerning);
  return kerning;
}
