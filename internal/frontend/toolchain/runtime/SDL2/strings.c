// The functions of SDL_stdinc.h that the C library lacks, or that programs often define themselves.
#include "internal.h"

size_t SDL_strlcpy(char *to, const char *from, size_t size) {
  size_t length = strlen(from);
  if (size) {
    size_t kept = SDL_min(length, size - 1);
    memmove(to, from, kept);
    to[kept] = 0;
  }
  return length;
}

size_t SDL_strlcat(char *to, const char *from, size_t size) {
  size_t used = strlen(to);
  return used + SDL_strlcpy(to + used, from, used < size ? size - used : 0);
}

size_t SDL_wcslcpy(wchar_t *to, const wchar_t *from, size_t size) {
  size_t length = wcslen(from);
  if (size) {
    size_t kept = SDL_min(length, size - 1);
    wmemmove(to, from, kept);
    to[kept] = 0;
  }
  return length;
}

size_t SDL_wcslcat(wchar_t *to, const wchar_t *from, size_t size) {
  size_t used = wcslen(to);
  return used + SDL_wcslcpy(to + used, from, used < size ? size - used : 0);
}

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

size_t SDL_utf8strlcpy(char *to, const char *from, size_t size) {
  if (!size) return 0;
  size_t kept = strnlen(from, size - 1);
  while (kept && continues_character(from[kept])) kept--;
  SDL_strlcpy(to, from, kept + 1);
  return kept;
}

size_t SDL_utf8strnlen(const char *text, size_t bytes) {
  size_t characters = 0;
  for (size_t i = 0; i < bytes && text[i]; i++) characters += !continues_character(text[i]);
  return characters;
}

size_t SDL_utf8strlen(const char *text) { return SDL_utf8strnlen(text, SIZE_MAX); }

char *SDL_strrev(char *text) {
  size_t length = strlen(text);
  for (size_t i = 0; i < length / 2; i++) {
    char c = text[i];
    text[i] = text[length - 1 - i];
    text[length - 1 - i] = c;
  }
  return text;
}

char *SDL_strupr(char *text) {
  for (char *c = text; *c; c++) *c = toupper((Uint8)*c);
  return text;
}

char *SDL_strlwr(char *text) {
  for (char *c = text; *c; c++) *c = tolower((Uint8)*c);
  return text;
}

char *SDL_ulltoa(Uint64 value, char *to, int base) {
  *to = 0;
  REQUIRE(base >= 2 && base <= 36, to);
  size_t length = 0;
  do {
    to[length++] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[value % base];
    value /= base;
  } while (value);
  to[length] = 0;
  return SDL_strrev(to);
}

char *SDL_lltoa(Sint64 value, char *to, int base) {
  if (value >= 0) return SDL_ulltoa(value, to, base);
  *to = '-';
  SDL_ulltoa(-(Uint64)value, to + 1, base);
  return to;
}

char *SDL_itoa(int value, char *to, int base) { return SDL_lltoa(value, to, base); }
char *SDL_ltoa(long value, char *to, int base) { return SDL_lltoa(value, to, base); }
char *SDL_uitoa(unsigned value, char *to, int base) { return SDL_ulltoa(value, to, base); }
char *SDL_ultoa(unsigned long value, char *to, int base) { return SDL_ulltoa(value, to, base); }

void SDL_memset4(void *to, Uint32 value, size_t count) {
  for (size_t i = 0; i < count; i++) ((Uint32 *)to)[i] = value;
}

static Uint32 reflected_crc(Uint32 crc, Uint32 polynomial, const Uint8 *data, size_t size) {
  for (size_t i = 0; i < size; i++) {
    crc ^= data[i];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? polynomial : 0);
  }
  return crc;
}

Uint16 SDL_crc16(Uint16 crc, const void *data, size_t size) { return reflected_crc(crc, 0xa001, data, size); }
Uint32 SDL_crc32(Uint32 crc, const void *data, size_t size) { return ~reflected_crc(~crc, 0xedb88320, data, size); }
