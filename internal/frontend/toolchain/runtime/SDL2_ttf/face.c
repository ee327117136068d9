// Opening a font file, and reading its names and overall measures.
#include "face.h"

// Bits of fsSelection, in the table OS/2.
enum { ITALIC = 1, BOLD = 0x20, USE_TYPO_METRICS = 0x80, NAMES_ARE_WWS = 0x100, OBLIQUE = 0x200 };
// Numbers of names. WWS names tell faces apart by weight, width and slope alone.
enum { FAMILY = 1, STYLE = 2, TYPOGRAPHIC_FAMILY = 16, TYPOGRAPHIC_STYLE = 17, WWS_FAMILY = 21, WWS_STYLE = 22 };
enum { PLATFORM_MAC = 1, PLATFORM_WINDOWS = 3, WINDOWS_ENGLISH = 9 };

static struct face *open_faces;

static struct table find_table(const struct face *face, const char *tag) {
  struct table file = {face->source.file, face->source.size};
  struct table directory = rest_from(file, face->source.directory);
  for (int i = 0; i < u16_at(directory, 4); i++) {
    size_t entry = 12 + 16 * i;
    if (!has_tag(directory, entry, tag)) continue;
    struct table found = rest_from(file, u32_at(directory, entry + 8));
    found.size = SDL_min(found.size, u32_at(directory, entry + 12));
    return found;
  }
  return (struct table){0};
}

static int name_rank(struct table record) {
  int platform = u16_at(record, 0), language = u16_at(record, 4);
  if (platform == PLATFORM_WINDOWS) return (language & 0x3ff) == WINDOWS_ENGLISH ? 4 : 2;
  return platform == PLATFORM_MAC && language == 0 ? 3 : 1;
}

// read_name prefers English, and replaces what is not ASCII as FreeType does.
static bool read_name(struct table names, int number, char *name, int capacity) {
  struct table best = {0};
  for (int i = 0; i < u16_at(names, 2); i++) {
    struct table record = rest_from(names, 6 + 12 * i);
    if (u16_at(record, 6) == number && u16_at(record, 8) > 0 && (!best.data || name_rank(record) >= name_rank(best))) best = record;
  }
  if (!best.data) return false;
  struct table text = rest_from(names, u16_at(names, 4) + u16_at(best, 10));
  int unit = u16_at(best, 0) == PLATFORM_MAC ? 1 : 2;
  int length = SDL_min(u16_at(best, 8) / unit, capacity - 1);
  for (int i = 0; i < length; i++) {
    int c = unit == 1 ? u8_at(text, i) : u16_at(text, 2 * i);
    name[i] = c == 0 || (c >= ' ' && c < 128) ? c : '?';
  }
  return true;
}

static void read_names_and_style(struct face *face, struct table head, struct table os2) {
  int selection = u16_at(os2, 62);
  struct table names = find_table(face, "name");
  const int families[] = {WWS_FAMILY, TYPOGRAPHIC_FAMILY, FAMILY}, styles[] = {WWS_STYLE, TYPOGRAPHIC_STYLE, STYLE};
  int first = selection & NAMES_ARE_WWS ? 1 : 0;
  for (int i = first; i < 3; i++)
    if (read_name(names, families[i], face->family_name, sizeof face->family_name)) break;
  for (int i = first; i < 3; i++)
    if (read_name(names, styles[i], face->style_name, sizeof face->style_name)) break;

  if (selection & BOLD) face->style |= TTF_STYLE_BOLD;
  if (selection & (ITALIC | OBLIQUE)) face->style |= TTF_STYLE_ITALIC;
  if (os2.size == 0) face->style = u16_at(head, 44) & (TTF_STYLE_BOLD | TTF_STYLE_ITALIC); // macStyle has the same bits
}

// A font gives its height in three places. This is FreeType's order among them.
static void read_height(struct face *face, struct table hhea, struct table os2) {
  struct table three = rest_from(hhea, 4);
  if (u16_at(os2, 62) & USE_TYPO_METRICS || u32_at(three, 0) == 0) three = rest_from(os2, 68);
  face->ascender = s16_at(three, 0);
  face->descender = s16_at(three, 2);
  face->line_gap = s16_at(three, 4);
  if (face->ascender != 0 || face->descender != 0) return;
  face->ascender = s16_at(os2, 74);
  face->descender = -s16_at(os2, 76);
  face->line_gap = 0;
}

static int top_of(const struct face *face, char character) {
  struct glyph_box box;
  int glyph = glyph_of(face, character);
  return glyph && __emterp_font_measure(&face->source, glyph, character, &box) ? box.top : 0;
}

// read_tables returns what font_open does.
static int read_tables(struct face *face) {
  struct table file = {face->source.file, face->source.size};
  bool is_collection = has_tag(file, 0, "ttcf");
  face->faces_in_file = is_collection ? u32_at(file, 8) & 0xffff : 1;
  if (face->index < 0 || face->index >= face->faces_in_file) return false;
  if (is_collection) face->source.directory = u32_at(file, 12 + 4 * face->index);

  struct table head = find_table(face, "head"), hhea = find_table(face, "hhea");
  struct table os2 = find_table(face, "OS/2"), post = find_table(face, "post");
  face->units_per_em = u16_at(head, 18);
  face->glyph_count = u16_at(find_table(face, "maxp"), 4);
  face->hmtx = find_table(face, "hmtx");
  face->advance_count = u16_at(hhea, 34);
  if (face->units_per_em < 16 || face->advance_count == 0 || face->hmtx.size == 0) return false;
  int opened = __emterp_font_open(&face->source);
  if (opened <= 0) return opened;

  read_names_and_style(face, head, os2);
  read_height(face, hhea, os2);
  face->underline_thickness = s16_at(post, 10);
  face->underline_position = s16_at(post, 8) - face->underline_thickness / 2;
  face->fixed_width = u32_at(post, 12) != 0;
  choose_character_map(face, find_table(face, "cmap"));
  face->kern = find_table(face, "kern");
  find_kerning(face, find_table(face, "GPOS"));
  face->x_height = top_of(face, 'x');
  face->cap_height = top_of(face, 'H');
  return true;
}

static bool read_file(SDL_RWops *stream, struct face_source *source) {
  Sint64 start = SDL_RWtell(stream), size = SDL_RWsize(stream) - start;
  if (start < 0 || size < 0) {
    SDL_SetError("Can't seek in stream");
    return false;
  }
  // A font that is followed by others in an archive still opens.
  size = SDL_min(size, MAX_FONT_FILE);
  Uint8 *file = malloc(size + 1);
  if (!file) {
    SDL_OutOfMemory();
    return false;
  }
  size_t got = SDL_RWread(stream, file, 1, size);
  SDL_RWseek(stream, start, RW_SEEK_SET); // so that it can be opened at another size
  *source = (struct face_source){file, got <= size ? got : 0};
  return true;
}

struct face *open_face(SDL_RWops *stream, long index) {
  struct face_source source;
  if (!read_file(stream, &source)) return NULL;
  for (struct face *face = open_faces; face; face = face->next) {
    if (face->index != index || face->source.size != source.size || memcmp(face->source.file, source.file, source.size) != 0) continue;
    free((void *)source.file);
    face->users++;
    return face;
  }
  struct face *face = malloc(sizeof *face);
  if (face) *face = (struct face){.users = 1, .index = index, .source = source};
  int opened = face ? read_tables(face) : 0;
  if (opened <= 0) {
    SDL_SetError(!face ? "Out of memory" : opened < 0 ? "Fonts need a browser" : "Couldn't load font file");
    free((void *)source.file);
    free(face);
    return NULL;
  }
  face->next = open_faces;
  open_faces = face;
  return face;
}

void close_face(struct face *face) {
  if (--face->users > 0) return;
  struct face **link = &open_faces;
  while (*link != face) link = &(*link)->next;
  *link = face->next;
  __emterp_font_close(&face->source);
  free((void *)face->source.file);
  free(face);
}
