// Decoding text into characters.
#include "font.h"

enum { REPLACEMENT = 0xfffd, MAX_TEXT = 1 << 20 };

static bool swaps_bytes;

void TTF_ByteSwappedUNICODE(SDL_bool swapped) { swaps_bytes = swapped; }

// add leaves out byte order marks, and replaces what is no character.
static void add(struct text *text, Uint32 c) {
  if (c == UNICODE_BOM_NATIVE) return;
  bool valid = c <= 0x10ffff && (c < 0xd800 || c > 0xdfff);
  text->characters[text->length++] = valid ? c : REPLACEMENT;
}

// A byte that begins no whole sequence is replaced, and decoding goes on with the next.
static void decode_utf8(struct text *text, const Uint8 *bytes) {
  static const Uint32 least[] = {0, 0x80, 0x800, 0x10000};
  while (*bytes) {
    Uint32 lead = *bytes++;
    int more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : lead >= 0xc0 ? 1 : 0;
    Uint32 c = more ? lead & 0x3f >> more : lead;
    int found = 0;
    while (found < more && (bytes[found] & 0xc0) == 0x80) c = c << 6 | (bytes[found++] & 0x3f);
    bool whole = lead < 0x80 || (more > 0 && lead < 0xf8 && found == more && c >= least[more]);
    if (whole) bytes += more;
    add(text, whole ? c : REPLACEMENT);
  }
}

static void decode_ucs2(struct text *text, const Uint16 *units) {
  bool swapped = swaps_bytes;
  for (; *units; units++) {
    if (*units == UNICODE_BOM_NATIVE || *units == UNICODE_BOM_SWAPPED) swapped = *units == UNICODE_BOM_SWAPPED;
    else add(text, swapped ? __builtin_bswap16(*units) : *units);
  }
}

static size_t count_units(const void *encoded, enum encoding encoding) {
  if (encoding == ONE_CHARACTER) return 1;
  if (encoding != UCS2) return strlen(encoded);
  size_t count = 0;
  while (((const Uint16 *)encoded)[count]) count++;
  return count;
}

struct text decode_text(const void *encoded, enum encoding encoding) {
  struct text text = {0};
  if (!encoded) {
    SDL_SetError("Passed a NULL pointer");
    return text;
  }
  size_t units = count_units(encoded, encoding);
  if (units <= MAX_TEXT) text.characters = malloc((units + 1) * sizeof(Uint32));
  if (!text.characters) {
    SDL_SetError("The text is too long");
    return text;
  }
  switch (encoding) {
  case UTF8: decode_utf8(&text, encoded); break;
  case UCS2: decode_ucs2(&text, encoded); break;
  case LATIN1:
    for (const Uint8 *p = encoded; *p; p++) add(&text, *p);
    break;
  case ONE_CHARACTER:
    if (*(const Uint32 *)encoded) add(&text, *(const Uint32 *)encoded);
    break;
  }
  return text;
}
