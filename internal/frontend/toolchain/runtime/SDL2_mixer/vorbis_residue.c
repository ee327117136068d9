// Vorbis residues: the fine structure of a spectrum, as sums of vectors from codebooks.
#include "vorbis.h"

enum { PASSES = 8 };

bool read_residue(const struct vorbis *v, struct bits *b, struct residue *r) {
  r->type = take_bits(b, 16);
  r->begin = take_bits(b, 24);
  r->end = take_bits(b, 24);
  r->partition_size = take_bits(b, 24) + 1;
  r->classifications = take_bits(b, 6) + 1;
  r->class_book = take_bits(b, 8);
  Uint8 cascades[64];
  for (int i = 0; i < r->classifications; i++) {
    cascades[i] = take_bits(b, 3);
    if (take_bits(b, 1)) cascades[i] |= take_bits(b, 5) << 3;
  }
  for (int i = 0; i < r->classifications; i++) {
    for (int pass = 0; pass < PASSES; pass++) {
      int book = r->books[i][pass] = cascades[i] >> pass & 1 ? (int)take_bits(b, 8) : -1;
      if (book >= v->book_count || (book >= 0 && !v->books[book].vectors)) return false;
    }
  }
  return r->type <= 2 && r->class_book < v->book_count;
}

// In type 0 a vector's elements are spread over the partition. In the others they lie side by side.
static void decode_partition(const struct codebook *book, struct bits *packet, bool spread, float *to, int size) {
  struct bits b = *packet;
  int dimensions = book->dimensions, count = size / dimensions;
  for (int i = 0, entry; i < count && (entry = decode_entry(book, &b)) >= 0; i++) {
    const float *vector = book->vectors + entry * dimensions;
    if (spread)
      for (int j = 0; j < dimensions; j++) to[i + j * count] += vector[j];
    else
      for (int j = 0; j < dimensions; j++) to[i * dimensions + j] += vector[j];
  }
  *packet = b;
}

// One code gives the classes of several partitions, as its digits.
static void decode_classes(const struct codebook *book, struct bits *b, int classifications, Uint8 *classes, int room) {
  int digits = decode_entry(book, b);
  if (digits < 0) digits = 0;
  for (int i = book->dimensions - 1; i >= 0; i--, digits /= classifications)
    if (i < room) classes[i] = digits % classifications;
}

static void decode_vectors(struct vorbis *v, struct bits *b, const struct residue *r, float **vectors, const bool *wanted, int count, int size) {
  const struct codebook *class_book = &v->books[r->class_book];
  int partitions = (SDL_min(r->end, size) - r->begin) / r->partition_size;
  for (int pass = 0; pass < PASSES; pass++) {
    for (int p = 0; p < partitions && !ran_out(b); p++) {
      for (int i = 0; i < count && !pass && p % class_book->dimensions == 0; i++)
        if (wanted[i]) decode_classes(class_book, b, r->classifications, v->classes + i * partitions + p, partitions - p);
      for (int i = 0; i < count; i++) {
        int book = wanted[i] ? r->books[v->classes[i * partitions + p]][pass] : -1;
        if (book >= 0) decode_partition(&v->books[book], b, r->type == 0, vectors[i] + r->begin + p * r->partition_size, r->partition_size);
      }
    }
  }
}

void decode_residue(struct vorbis *v, struct bits *b, const struct residue *r, float **vectors, const bool *wanted, int count, int size) {
  if (r->type != 2) return decode_vectors(v, b, r, vectors, wanted, count, size);
  // Type 2 codes all the channels as one vector, in which they take turns.
  bool any = memchr(wanted, true, count);
  memset(v->work, 0, count * size * sizeof *v->work);
  decode_vectors(v, b, r, &v->work, &any, 1, count * size);
  for (int c = 0; c < count; c++)
    for (int i = 0; i < size; i++) vectors[c][i] = v->work[i * count + c];
}
