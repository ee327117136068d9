// Conversion between encodings of text. What cannot be read or written becomes U+FFFD or a question mark.
#include "core.h"

enum { BYTE_ORDER_MARK = 0xfeff, MAX_CHARACTER_SIZE = 4 };

struct encoding {
  const char *name;
  int unit;    // in bytes, or zero for UTF-8
  Uint32 last; // of the characters that it can hold
  bool big_endian, marked;
};

static const struct encoding encodings[] = {
    {"", 0, 0x10ffff}, {"UTF8", 0, 0x10ffff}, {"ASCII", 1, 0x7f}, {"USASCII", 1, 0x7f},
    {"LATIN1", 1, 0xff}, {"ISO88591", 1, 0xff}, {"88591", 1, 0xff},
    {"UTF16", 2, 0x10ffff, .marked = true}, {"UTF16LE", 2, 0x10ffff}, {"UTF16BE", 2, 0x10ffff, true},
    {"UTF32", 4, 0x10ffff, .marked = true}, {"UTF32LE", 4, 0x10ffff}, {"UTF32BE", 4, 0x10ffff, true},
    {"UCS2", 2, 0xffff}, {"UCS2INTERNAL", 2, 0xffff}, {"UCS2LE", 2, 0xffff}, {"UCS2BE", 2, 0xffff, true},
    {"UCS4", 4, 0x10ffff, true}, {"UCS4INTERNAL", 4, 0x10ffff}, {"UCS4LE", 4, 0x10ffff}, {"UCS4BE", 4, 0x10ffff, true},
    {"WCHAR_T", 4, 0x10ffff},
};

// An encoding's marked is cleared once the start of the text has passed.
struct _SDL_iconv_t { struct encoding to, from; };

static const struct encoding *find(const char *name) {
  char plain[16];
  size_t length = 0;
  for (; name && *name && length < sizeof plain - 1; name++)
    if (*name != '-') plain[length++] = *name;
  plain[length] = 0;
  for (size_t i = 0; i < SDL_arraysize(encodings); i++)
    if (!strcasecmp(encodings[i].name, plain)) return &encodings[i];
  return NULL;
}

SDL_iconv_t SDL_iconv_open(const char *to, const char *from) {
  const struct encoding *target = find(to), *source = find(from);
  REQUIRE(target && source, (SDL_iconv_t)-1);
  SDL_iconv_t converter = malloc(sizeof *converter);
  if (!converter) return (SDL_iconv_t)SDL_OutOfMemory();
  *converter = (struct _SDL_iconv_t){*target, *source};
  return converter;
}

int SDL_iconv_close(SDL_iconv_t converter) {
  if (converter != (SDL_iconv_t)-1) free(converter);
  return 0;
}

static Uint32 load_unit(const struct encoding *e, const Uint8 *in) {
  Uint32 value = 0;
  for (int i = 0; i < e->unit; i++) value = value << 8 | in[e->big_endian ? i : e->unit - 1 - i];
  return value;
}

static size_t store_unit(const struct encoding *e, Uint8 *out, Uint32 value) {
  for (int i = 0; i < e->unit; i++) out[e->big_endian ? e->unit - 1 - i : i] = value >> 8 * i;
  return e->unit;
}

static bool has_pairs(const struct encoding *e) { return e->unit == 2 && e->last > 0xffff; }

// decode returns the bytes that it took, or zero if the text ends in the middle of a character.
static size_t decode(const struct encoding *e, const Uint8 *in, size_t size, Uint32 *character) {
  if (!e->unit) return decode_utf8(in, size, character);
  size_t taken = e->unit;
  if (size < taken) return 0;
  Uint32 c = load_unit(e, in);
  if (has_pairs(e) && c >> 10 == 0xd800 >> 10) {
    if (size < 4) return 0;
    Uint32 low = load_unit(e, in + 2);
    if (low >> 10 == 0xdc00 >> 10) {
      c = 0x10000 + ((c & 0x3ff) << 10 | (low & 0x3ff));
      taken = 4;
    }
  }
  *character = c <= e->last && is_character(c) ? c : REPLACEMENT_CHARACTER;
  return taken;
}

static size_t encode(const struct encoding *e, Uint8 *out, Uint32 c) {
  if (c > e->last) c = e->unit == 1 ? '?' : REPLACEMENT_CHARACTER;
  if (!e->unit) {
    encode_utf8(c, (char *)out);
    return c ? strlen((char *)out) : 1;
  }
  if (!has_pairs(e) || c <= 0xffff) return store_unit(e, out, c);
  store_unit(e, out, 0xd800 | (c - 0x10000) >> 10);
  return 2 + store_unit(e, out + 2, 0xdc00 | (c & 0x3ff));
}

static void skip_mark(struct encoding *e, const char **in, size_t *left) {
  if (!e->marked || *left < (size_t)e->unit) return;
  e->marked = false;
  e->big_endian = true;
  e->big_endian = load_unit(e, (const Uint8 *)*in) == BYTE_ORDER_MARK;
  if (load_unit(e, (const Uint8 *)*in) != BYTE_ORDER_MARK) return;
  *in += e->unit;
  *left -= e->unit;
}

size_t SDL_iconv(SDL_iconv_t converter, const char **in, size_t *in_left, char **out, size_t *out_left) {
  REQUIRE(converter && converter != (SDL_iconv_t)-1, SDL_ICONV_ERROR);
  if (!in || !*in || !in_left) return 0;
  if (!out || !*out || !out_left) return SDL_ICONV_E2BIG;
  skip_mark(&converter->from, in, in_left);
  while (*in_left) {
    Uint32 character;
    size_t taken = decode(&converter->from, (const Uint8 *)*in, *in_left, &character);
    if (!taken) return SDL_ICONV_EINVAL;
    Uint8 bytes[2 * MAX_CHARACTER_SIZE + 1];
    size_t size = converter->to.marked ? encode(&converter->to, bytes, BYTE_ORDER_MARK) : 0;
    size += encode(&converter->to, bytes + size, character);
    if (size > *out_left) return SDL_ICONV_E2BIG;
    converter->to.marked = false;
    memcpy(*out, bytes, size);
    *in += taken;
    *in_left -= taken;
    *out += size;
    *out_left -= size;
  }
  return 0;
}

char *SDL_iconv_string(const char *to, const char *from, const char *in, size_t size) {
  REQUIRE(in, NULL);
  SDL_iconv_t converter = SDL_iconv_open(to, from);
  if (converter == (SDL_iconv_t)-1) return NULL;
  // There is room for a mark, and for a zero at the end.
  char *text = size < SIZE_MAX - 2 ? calloc(size + 2, MAX_CHARACTER_SIZE) : NULL, *out = text;
  size_t room = (size + 1) * MAX_CHARACTER_SIZE;
  if (text) SDL_iconv(converter, &in, &size, &out, &room);
  else SDL_OutOfMemory();
  SDL_iconv_close(converter);
  return text;
}
