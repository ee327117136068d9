// XPM, from an array of strings or from the C source of one.
#include "image.h"
#include <stdio.h>
#include <strings.h>

enum { MAX_KEY_LENGTH = 8, MAX_COLORS = 1 << 20, TRANSPARENT = 0 };
#define OPAQUE 0xff000000u

// The lines come from the array, if there is one.
struct lines {
  char **array;
  struct reader *in;
  struct buffer line;
};

struct color {
  Uint64 key; // the characters that stand for it
  Uint32 pixel;
};

static const char *next_line(struct lines *lines) {
  if (lines->array) return *lines->array++;
  struct reader *in = lines->in;
  while (!in->ended && read_byte(in) != '"') continue;
  lines->line.size = 0;
  for (Uint8 c = read_byte(in); c != '"' && !in->ended; c = read_byte(in)) append(&lines->line, &c, 1);
  append(&lines->line, "", 1);
  return in->ended || lines->line.failed ? NULL : (const char *)lines->line.data;
}

static bool parse_color(const char *word, Uint32 *color) {
  static const struct {
    char name[8];
    Uint32 color;
  } named[] = {
      {"none", TRANSPARENT},   {"black", 0xff000000}, {"white", 0xffffffff},
      {"red", 0xffff0000},     {"green", 0xff00ff00}, {"blue", 0xff0000ff},
  };
  for (size_t i = 0; i < SDL_arraysize(named); i++) {
    if (strcasecmp(word, named[i].name) != 0) continue;
    *color = named[i].color;
    return true;
  }
  int digits = strlen(word) / 3; // of each channel
  if (word[0] != '#' || strlen(word) % 3 != 1 || (digits != 1 && digits != 2 && digits != 4)) return false;
  *color = OPAQUE;
  for (int i = 0; i < 3; i++) {
    const char *first = word + 1 + i * digits;
    *color |= (strtoul((char[]){first[0], first[digits > 1], 0}, NULL, 16) & 0xff) << (16 - 8 * i);
  }
  return true;
}

// A definition is pairs of a kind of display and a colour. The kind s gives the colour a name instead.
static bool parse_definition(const char *text, Uint32 *color) {
  char kind[8], word[64];
  for (int length; sscanf(text, "%7s %63s%n", kind, word, &length) == 2; text += length) {
    if (kind[0] != 's' && parse_color(word, color)) return true;
  }
  return false;
}

static Uint64 key_at(const char *text, int length) {
  Uint64 key = 0;
  for (int i = 0; i < length; i++) key = key << 8 | (Uint8)text[i];
  return key;
}

static int compare_keys(const void *a, const void *b) {
  Uint64 first = ((const struct color *)a)->key, second = ((const struct color *)b)->key;
  return (first > second) - (first < second);
}

static bool read_definitions(struct lines *lines, SDL_Surface *surface, struct color *colors, int count, int key_length) {
  SDL_Color palette[256];
  bool indexed = surface->format->palette;
  int transparent = -1;
  for (int i = 0; i < count; i++) {
    const char *line = next_line(lines);
    Uint32 color;
    if (!line || strlen(line) <= (size_t)key_length || !parse_definition(line + key_length, &color)) return false;
    colors[i] = (struct color){key_at(line, key_length), indexed ? (Uint32)i : color};
    if (indexed) palette[i] = to_color(color);
    if (indexed && color == TRANSPARENT) transparent = i;
  }
  if (indexed) set_colors(surface, palette, count);
  if (transparent >= 0) SDL_SetColorKey(surface, SDL_TRUE, transparent);
  qsort(colors, count, sizeof *colors, compare_keys);
  return true;
}

static bool read_rows(struct lines *lines, SDL_Surface *surface, const struct color *colors, int count, int key_length) {
  for (int y = 0; y < surface->h; y++) {
    const char *line = next_line(lines);
    if (!line || strlen(line) < (size_t)surface->w * key_length) return false;
    for (int x = 0; x < surface->w; x++) {
      struct color wanted = {key_at(line + x * key_length, key_length)};
      const struct color *found = bsearch(&wanted, colors, count, sizeof *colors, compare_keys);
      store_pixel(pixel_at(surface, x, y), surface->format->BytesPerPixel, found ? found->pixel : 0);
    }
  }
  return true;
}

static SDL_Surface *parse_xpm(struct lines *lines, size_t file_size, bool true_color) {
  const char *header = next_line(lines);
  int w, h, count, key_length;
  if (!header || sscanf(header, "%d %d %d %d", &w, &h, &count, &key_length) != 4 || count < 1 || count > MAX_COLORS ||
      (size_t)count > file_size || key_length < 1 || key_length > MAX_KEY_LENGTH)
    return image_error("Invalid format description");
  if (!check_size(w, h, file_size, 1)) return NULL;
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, w, h, 0, true_color || count > 256 ? SDL_PIXELFORMAT_ARGB8888 : SDL_PIXELFORMAT_INDEX8);
  if (!surface) return NULL;
  struct color *colors = malloc(count * sizeof *colors);
  const char *problem = NULL;
  if (!colors) problem = "Out of memory";
  else if (!read_definitions(lines, surface, colors, count, key_length)) problem = "colour parse error";
  else if (!read_rows(lines, surface, colors, count, key_length)) problem = "Premature end of data";
  free(colors);
  if (!problem) return surface;
  SDL_FreeSurface(surface);
  return image_error(problem);
}

static SDL_Surface *read_xpm(struct reader *in) {
  struct lines lines = {.in = in};
  SDL_Surface *surface = parse_xpm(&lines, in->size, false);
  free(lines.line.data);
  return surface;
}

static SDL_Surface *read_array(char **array, bool true_color) {
  return array ? parse_xpm(&(struct lines){.array = array}, MAX_FILE_SIZE, true_color) : image_error("array is NULL");
}

int IMG_isXPM(SDL_RWops *stream) { return starts_with(stream, "/* XPM */"); }
SDL_Surface *IMG_LoadXPM_RW(SDL_RWops *stream) { return read_image(stream, read_xpm); }
SDL_Surface *IMG_ReadXPMFromArray(char **lines) { return read_array(lines, false); }
SDL_Surface *IMG_ReadXPMFromArrayToRGB888(char **lines) { return read_array(lines, true); }
