// Finding the glyph of a character, in the table cmap.
#include "face.h"

enum { BYTES = 0, SEGMENTS = 4, TRIMMED = 6, GROUPS = 12 };
enum { PLATFORM_UNICODE, PLATFORM_MAC, PLATFORM_ISO, PLATFORM_WINDOWS };
enum { WINDOWS_SYMBOL = 0, WINDOWS_UCS2 = 1, WINDOWS_UCS4 = 10, SYMBOLS_START = 0xf000 };

// rank_of follows SDL_ttf, which takes all of Unicode if it can, and else the first map that is not the Mac's.
static int rank_of(int platform, int encoding) {
  if (platform == PLATFORM_WINDOWS && encoding == WINDOWS_UCS4) return 3;
  if (platform == PLATFORM_WINDOWS) return encoding == WINDOWS_UCS2 || encoding == WINDOWS_SYMBOL ? 2 : 0;
  if (platform == PLATFORM_MAC) return encoding == 0 ? 1 : 0;
  return platform == PLATFORM_UNICODE || platform == PLATFORM_ISO ? 2 : 0;
}

void choose_character_map(struct face *face, struct table cmap) {
  int best = 0;
  for (int i = 0; i < u16_at(cmap, 2); i++) {
    int platform = u16_at(cmap, 4 + 8 * i), encoding = u16_at(cmap, 6 + 8 * i);
    struct table map = rest_from(cmap, u32_at(cmap, 8 + 8 * i));
    int format = u16_at(map, 0);
    bool readable = map.size > 0 && (format == BYTES || format == SEGMENTS || format == TRIMMED || format == GROUPS);
    if (!readable || rank_of(platform, encoding) <= best) continue;
    best = rank_of(platform, encoding);
    face->character_map = map;
    face->mapping = platform == PLATFORM_MAC ? MAPS_MAC_ROMAN : MAPS_UNICODE;
    if (platform == PLATFORM_WINDOWS && encoding == WINDOWS_SYMBOL) face->mapping = MAPS_SYMBOLS;
  }
}

// The search is linear, because old fonts have segments out of order.
static Uint32 search_segments(struct table map, Uint32 character) {
  size_t column = u16_at(map, 6); // the size of each of four lists
  size_t ends = 14, starts = ends + column + 2, deltas = starts + column, offsets = deltas + column;
  for (size_t i = 0; i < column; i += 2) {
    if (character > (Uint32)u16_at(map, ends + i)) continue;
    Uint32 start = u16_at(map, starts + i);
    if (character < start) continue;
    int offset = u16_at(map, offsets + i);
    Uint32 glyph = offset ? (Uint32)u16_at(map, offsets + i + offset + 2 * (character - start)) : character;
    return offset && glyph == 0 ? 0 : (glyph + u16_at(map, deltas + i)) & 0xffff;
  }
  return 0;
}

static Uint32 search_groups(struct table map, Uint32 character) {
  size_t low = 0, high = SDL_min(u32_at(map, 12), map.size / 12);
  while (low < high) {
    size_t middle = (low + high) / 2, group = 16 + 12 * middle;
    if (character < u32_at(map, group)) high = middle;
    else if (character > u32_at(map, group + 4)) low = middle + 1;
    else return u32_at(map, group + 8) + character - u32_at(map, group);
  }
  return 0;
}

static Uint32 search(struct table map, Uint32 character) {
  switch (u16_at(map, 0)) {
  case SEGMENTS: return search_segments(map, character);
  case GROUPS: return search_groups(map, character);
  case TRIMMED: {
    Uint32 index = character - u16_at(map, 6);
    return index < (Uint32)u16_at(map, 8) ? u16_at(map, 10 + 2 * index) : 0;
  }
  default: return character < 256 ? u8_at(map, 6 + character) : 0;
  }
}

int glyph_of(const struct face *face, Uint32 character) {
  if (face->mapping == MAPS_MAC_ROMAN && character >= 128) return 0; // it agrees with Unicode only in ASCII
  Uint32 glyph = search(face->character_map, character);
  if (glyph == 0 && face->mapping == MAPS_SYMBOLS && character < 256) glyph = search(face->character_map, SYMBOLS_START + character);
  return glyph < (Uint32)face->glyph_count ? glyph : 0;
}
