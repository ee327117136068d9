// Makes a text, counts its words in a table hashed by FNV-1a, searches it and formats numbers.
#include "kernel.h"

enum { TEXT = 16384, SLOTS = 4096 };
static char text[TEXT + 16];
static struct { const char *word; int length, count; } table[SLOTS];

static KEEP uint32_t fnv1a(const char *s, int length) {
  uint32_t hash = 2166136261u;
  while (length--) hash = (hash ^ (unsigned char)*s++) * 16777619u;
  return hash;
}

static KEEP int count_word(const char *word, int length) {
  uint32_t slot = fnv1a(word, length) % SLOTS;
  while (table[slot].word && (table[slot].length != length || memcmp(table[slot].word, word, length))) slot = (slot + 1) % SLOTS;
  table[slot].word = word, table[slot].length = length;
  return ++table[slot].count;
}

static uint32_t round_of_work(uint32_t seed) {
  int end = 0;
  while (end < TEXT) {
    for (int n = 2 + next_random(&seed) % 7; n--;) text[end++] = "etaoin"[next_random(&seed) % 6];
    text[end++] = ' ';
  }
  text[end] = 0;
  memset(table, 0, sizeof table);
  uint32_t sum = fnv1a(text, end);
  for (const char *word = text, *space; (space = strchr(word, ' ')); word = space + 1) sum += count_word(word, space - word);
  for (const char *found = text; (found = strstr(found, "tion")); found++) sum += found - text;
  for (int i = 0; i < 100; i++) {
    char line[64];
    snprintf(line, sizeof line, "%d:%x:%.5s", i * 7919, sum, text + i);
    sum += strtol(line, NULL, 10) + strlen(line);
  }
  return sum;
}
