// Characters to and from UTF-8.
#include "core.h"

void encode_utf8(Uint32 c, char out[5]) {
  int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
  *out++ = more ? 0xff80 >> more | c >> 6 * more : c;
  while (more--) *out++ = 0x80 | (c >> 6 * more & 0x3f);
  *out = 0;
}

size_t decode_utf8(const Uint8 *text, size_t size, Uint32 *character) {
  static const Uint32 least[] = {0, 0, 0x80, 0x800, 0x10000};
  *character = text[0];
  if (text[0] < 0x80) return 1;
  *character = REPLACEMENT_CHARACTER;
  if (text[0] < 0xc0 || text[0] >= 0xf8) return 1;
  size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
  Uint32 c = text[0] & 0x7f >> length;
  for (size_t i = 1; i < length; i++) {
    if (i == size) return 0;
    if ((text[i] & 0xc0) != 0x80) return i;
    c = c << 6 | (text[i] & 0x3f);
  }
  if (c >= least[length] && is_character(c)) *character = c;
  return length;
}
