// Everyday work on bytes, samples, pixels and pointers, for choosing superinstructions. It runs as: chores NAME,
// and repeats that chore for ever.
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))

enum { SIDE = 64, SIZE = SIDE * SIDE };

static uint32_t state = 1;
static uint8_t input[SIZE], output[2 * SIZE];
static volatile uint32_t sink;

static uint32_t next_random(void) { return (state = state * 1664525 + 1013904223) >> 8; }

static uint8_t clamp(int value) { return value < 0 ? 0 : value > 255 ? 255 : value; }

typedef struct {
  uint8_t *at;
  uint32_t bits;
  int count;
} Bits;

static void put_bits(Bits *b, uint32_t value, int count) {
  b->bits |= value << b->count;
  for (b->count += count; b->count >= 8; b->count -= 8, b->bits >>= 8) *b->at++ = b->bits;
}

static uint32_t get_bits(Bits *b, int count) {
  for (; b->count < count; b->count += 8) b->bits |= (uint32_t)*b->at++ << b->count;
  uint32_t value = b->bits & ((1u << count) - 1);
  b->bits >>= count;
  b->count -= count;
  return value;
}

// compress packs the input by back references, and unpacks it again.
static KEEP void compress(void) {
  uint16_t last[1024] = {0};
  Bits writer = {output}, reader = {output};
  for (int i = 0; i < SIZE; i++) input[i] = i > 40 && next_random() % 8 ? input[i - 37] : next_random() % 26;
  for (int i = 0; i < SIZE - 2;) {
    uint16_t *slot = &last[(input[i] << 5 ^ input[i + 1]) & 1023];
    int from = *slot, length = 0;
    *slot = i;
    while (from < i && length < 31 && i + length < SIZE && input[from + length] == input[i + length]) length++;
    put_bits(&writer, length > 2, 1);
    if (length > 2) put_bits(&writer, (i - from) << 5 | length, 17);
    else put_bits(&writer, input[i], 8);
    i += length > 2 ? length : 1;
  }
  put_bits(&writer, 0, 7);
  for (uint8_t *to = input; to < input + SIZE - 2;) {
    if (!get_bits(&reader, 1)) {
      *to++ = get_bits(&reader, 8);
      continue;
    }
    int length = get_bits(&reader, 5), distance = get_bits(&reader, 12);
    for (; length--; to++) *to = to[-distance];
  }
}

static uint32_t rotate(uint32_t x, int n) { return x << n | x >> (32 - n); }

static KEEP void checksums(void) {
  static uint32_t table[256];
  uint32_t crc = ~0u, a = 1, b = 0, c = 7, d = state;
  for (uint32_t i = 0; i < 256; i++) {
    table[i] = i;
    for (int bit = 0; bit < 8; bit++) table[i] = table[i] & 1 ? table[i] >> 1 ^ 0xedb88320 : table[i] >> 1;
  }
  for (int i = 0; i < SIZE; i++) crc = table[(crc ^ input[i]) & 255] ^ crc >> 8;
  for (int i = 0; i < SIZE; i++) a = (a + input[i]) % 65521, b = (b + a) % 65521;
  for (const uint8_t *p = input; p < input + SIZE; p += 4) {
    uint32_t word = (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
    uint32_t mixed = (rotate(a, 5) ^ rotate(a, 19)) + ((b & c) | (~b & d)) + word + 0x51ed270b;
    d = c, c = rotate(b, 30), b = a, a = mixed;
  }
  sink = crc ^ a ^ b;
}

// pixels sharpens a picture, and draws it scaled and blended through a palette.
static KEEP void pixels(void) {
  static uint32_t screen[SIZE], palette[256];
  for (int i = 0; i < 256; i++) palette[i] = next_random();
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++) {
      const uint8_t *p = &input[y * SIDE + x];
      output[y * SIDE + x] = clamp((12 * p[0] - p[-1] - p[1] - p[-SIDE] - p[SIDE] + 4) >> 3);
    }
  for (int x = 0; x < SIDE; x++) {
    uint32_t *to = screen + x, position = 0, step = next_random() & 0x1ffff;
    for (int y = 0; y < SIDE; y++, to += SIDE, position += step) *to = palette[output[(position >> 16 & 63) * SIDE + x]];
  }
  for (int i = 0; i < SIZE; i++) {
    uint32_t red = screen[i] >> 16 & 255, green = screen[i] >> 8 & 255, blue = screen[i] & 255;
    input[i] = (77 * red + 150 * green + 29 * blue + input[i] * 256) >> 9;
  }
}

// samples filters 16-bit sound, and measures its peak and energy.
static KEEP void samples(void) {
  static int16_t sound[SIZE], taps[32];
  int count = 8 + next_random() % 24, peak = 0;
  int64_t energy = 0;
  for (int i = 0; i < count; i++) taps[i] = next_random() % 2048;
  for (int i = 0; i < 512; i++) sound[i] += next_random();
  for (int i = 0; i < 256; i++) {
    int sum = 0;
    for (int j = 0; j < count; j++) sum += sound[i + 2 * j] * taps[j];
    sound[i] = sum >> 15;
    peak = abs(sound[i]) > peak ? abs(sound[i]) : peak;
    energy += (int64_t)sum * sound[i];
  }
  sink = peak + (energy >> 20);
}

typedef struct Entry {
  struct Entry *next, *left, *right;
  uint16_t key, uses;
} Entry;

static KEEP int free_tree(Entry *e) {
  if (!e) return 0;
  int uses = e->uses + free_tree(e->left) + free_tree(e->right);
  free(e);
  return uses;
}

// pointers keeps entries in a search tree, and in chains that move what was found to their front.
static KEEP void pointers(void) {
  Entry *root = NULL, *chains[32] = {0};
  for (int i = 0; i < 2000; i++) {
    uint16_t key = next_random() % 700;
    Entry **chain = &chains[key % 32], **link = chain, *e;
    while ((e = *link) && e->key != key) link = &e->next;
    if (e) {
      *link = e->next;
    } else {
      for (link = &root; *link;) link = key < (*link)->key ? &(*link)->left : &(*link)->right;
      e = *link = calloc(1, sizeof *e);
      e->key = key;
    }
    e->uses++;
    e->next = *chain;
    *chain = e;
  }
  sink = free_tree(root);
}

static KEEP int next_token(const char **at) {
  const char *p = *at;
  while (*p == ' ' || *p == '\n') p++;
  int kind = (unsigned char)*p++;
  switch (kind) {
    case '"':
      while (*p != '"') p += *p == '\\' ? 2 : 1;
      p++;
      break;
    case '#':
      while (*p != '\n') p++;
      break;
    case '<': case '>': case '=': case '!':
      p += *p == '=';
      break;
    case 0: case '(': case ')': case ',': case ';': case '+': case '-':
      break;
    default:
      kind = isdigit(kind) ? '0' : 'a';
      while (isalnum((unsigned char)*p) || *p == '_' || *p == '.') p++;
  }
  *at = p;
  return kind;
}

static KEEP void tokens(void) {
  char text[200];
  int counts[128] = {0};
  snprintf(text, sizeof text, "if (total_%u >= 12.5) print(\"a \\\"b\\\" c\", -%u + width); # note\n", next_random(), next_random());
  for (int i = 0; i < 30; i++)
    for (const char *at = text; *at && at[1];) counts[next_token(&at) & 127]++;
  sink = counts['a'] + counts['0'];
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } chores[] = {{"compress", compress}, {"checksums", checksums}, {"pixels", pixels},
                {"samples", samples},   {"pointers", pointers},   {"tokens", tokens}};
  for (int i = 0; i < SIZE; i++) input[i] = next_random();
  for (size_t i = 0; argc == 2 && i < sizeof chores / sizeof *chores; i++)
    while (strcmp(argv[1], chores[i].name) == 0) chores[i].run();
  return 2;
}
