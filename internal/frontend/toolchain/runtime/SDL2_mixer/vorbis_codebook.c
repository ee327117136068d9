// Vorbis codebooks: a Huffman code for each entry, and perhaps a vector.
#include "vorbis.h"

static bool read_lengths(struct bits *b, Uint8 *lengths, int entries) {
  bool ordered = take_bits(b, 1);
  if (!ordered) {
    bool sparse = take_bits(b, 1);
    for (int i = 0; i < entries && !ran_out(b); i++) lengths[i] = !sparse || take_bits(b, 1) ? take_bits(b, 5) + 1 : 0;
    return !ran_out(b);
  }
  for (int done = 0, length = take_bits(b, 5) + 1; done < entries; length++) {
    int count = take_bits(b, ilog(entries - done));
    if (length > 32 || count > entries - done) return false;
    memset(lengths + done, length, count);
    done += count;
  }
  return true;
}

// Each entry takes the leftmost free place at its depth. That is below the deepest free branch that is not deeper,
// and a tree filled in this way has at most one free branch at each depth.
static bool build_tree(struct codebook *book, const Uint8 *lengths) {
  Sint32 *free_branch[33] = {NULL};
  int nodes = 0, used = 0, last = 0;
  Sint32 root;
  free_branch[0] = &root;
  for (int entry = 0; entry < book->entries; entry++) {
    int depth = lengths[entry];
    if (!depth) continue;
    while (depth >= 0 && !free_branch[depth]) depth--;
    if (depth < 0) return false;
    Sint32 *link = free_branch[depth];
    free_branch[depth] = NULL;
    while (depth < lengths[entry]) {
      *link = nodes;
      link = &book->tree[nodes][0];
      free_branch[++depth] = &book->tree[nodes++][1];
    }
    *link = ~entry;
    used++;
    last = entry;
  }
  if (used == 1) book->tree[0][0] = book->tree[0][1] = ~last; // either bit means it
  return true;
}

static void build_quick_table(struct codebook *book) {
  for (int code = 0; code < 1 << QUICK_BITS; code++) {
    int link = book->tree[0][code & 1], length = 1;
    while (link > 0 && length < QUICK_BITS) link = book->tree[link][code >> length++ & 1];
    book->quick[code].link = link;
    book->quick[code].length = length;
  }
}

static float take_float(struct bits *b) {
  Uint32 bits = take_bits(b, 32);
  float magnitude = ldexp(bits & 0x1fffff, (int)(bits >> 21 & 0x3ff) - 788);
  return bits >> 31 ? -magnitude : magnitude;
}

// lattice_side is the largest number whose power of dimensions is at most entries.
static int lattice_side(const struct codebook *book) {
  int side = pow(book->entries, 1.0 / book->dimensions) + 1;
  while (pow(side, book->dimensions) > book->entries) side--;
  return side;
}

static bool read_vectors(struct vorbis *v, struct bits *b, struct codebook *book, bool lattice) {
  float minimum = take_float(b), delta = take_float(b);
  int value_bits = take_bits(b, 4) + 1;
  bool cumulative = take_bits(b, 1);
  book->vectors = vorbis_allocate(v, (Uint64)book->entries * book->dimensions * sizeof(float));
  if (!book->vectors) return false;
  int values = lattice ? lattice_side(book) : book->entries * book->dimensions;
  for (int entry = 0; entry < book->entries; entry++) {
    float last = 0;
    for (int i = 0, digits = entry; i < book->dimensions; i++, digits /= values) {
      struct bits value = *b;
      value.at += (Uint64)(lattice ? digits % values : entry * book->dimensions + i) * value_bits;
      float element = take_bits(&value, value_bits) * delta + minimum + last;
      book->vectors[entry * book->dimensions + i] = element;
      if (cumulative) last = element;
    }
  }
  b->at += (Uint64)values * value_bits;
  return true;
}

bool read_codebook(struct vorbis *v, struct bits *b, struct codebook *book) {
  if (take_bits(b, 24) != 0x564342) return false;
  book->dimensions = take_bits(b, 16);
  book->entries = take_bits(b, 24);
  Uint8 *lengths = vorbis_allocate(v, book->entries);
  book->tree = vorbis_allocate(v, (book->entries + 32) * sizeof *book->tree);
  if (!book->dimensions || !book->entries || !lengths || !book->tree) return false;
  if (!read_lengths(b, lengths, book->entries) || !build_tree(book, lengths)) return false;
  build_quick_table(book);
  int lookup = take_bits(b, 4);
  return lookup == 0 || (lookup <= 2 && read_vectors(v, b, book, lookup == 1));
}
