// A decoder for Vorbis I, with the names of its specification. It lacks floor type 0, which no released encoder writes.
#pragma once
#include "ogg.h"

#define open_vorbis __mix_open_vorbis
#define close_vorbis __mix_close_vorbis
#define vorbis_comment __mix_vorbis_comment
#define vorbis_allocate __mix_vorbis_allocate
#define read_vorbis __mix_read_vorbis
#define seek_vorbis __mix_seek_vorbis
#define read_codebook __mix_read_codebook
#define read_floor __mix_read_floor
#define decode_floor __mix_decode_floor
#define apply_floor __mix_apply_floor
#define read_residue __mix_read_residue
#define decode_residue __mix_decode_residue
#define prepare_transform __mix_prepare_transform
#define inverse_mdct __mix_inverse_mdct

// bits is a place in a packet. Past the end it reads zeros.
struct bits {
  const Uint8 *data; // has 8 bytes of zeros after it
  Uint64 at, end;
};

INLINE bool ran_out(const struct bits *b) { return b->at > b->end; }
INLINE Uint32 peek_bits(const struct bits *b) { return b->at < b->end ? *(const Uint64 *)(b->data + b->at / 8) >> b->at % 8 : 0; }

INLINE Uint32 take_bits(struct bits *b, int count) {
  Uint32 value = peek_bits(b) & ((1ull << count) - 1);
  b->at += count;
  return value;
}

// ilog is how many bits a number needs.
INLINE int ilog(Uint32 x) { return x ? 32 - __builtin_clz(x) : 0; }

enum { QUICK_BITS = 8, MAX_FLOOR_POINTS = 65, MAX_BLOCK = 8192 };

struct codebook {
  int dimensions, entries;
  // A link in the Huffman tree is a node's index, or the complement of an entry, or zero where no code leads.
  Sint32 (*tree)[2];
  // quick holds where the first bits of a code lead, and how many they are.
  struct {
    Sint32 link : 27;
    Uint32 length : 5;
  } quick[1 << QUICK_BITS];
  float *vectors; // null if its entries are only numbers
};

// decode_entry returns -1 at the end of the packet.
INLINE int decode_entry(const struct codebook *book, struct bits *b) {
  Uint32 code = peek_bits(b);
  int link = book->quick[code % (1 << QUICK_BITS)].link, length = book->quick[code % (1 << QUICK_BITS)].length;
  while (link > 0) link = book->tree[link][code >> length++ & 1];
  b->at = link ? b->at + length : b->end + 1;
  return ran_out(b) ? -1 : ~link;
}

struct floor {
  int partitions, multiplier, points;
  Uint8 class_of[31];
  struct floor_class {
    int dimensions, subclass_bits, master_book;
    Sint16 books[8]; // or -1
  } classes[16];
  Uint16 x[MAX_FLOOR_POINTS];
  Uint8 sorted[MAX_FLOOR_POINTS], low[MAX_FLOOR_POINTS], high[MAX_FLOOR_POINTS];
};

// curve is a floor in one packet. A negative y is a point that the curve passes by.
struct curve {
  int y[MAX_FLOOR_POINTS];
};

struct residue {
  int type, begin, end, partition_size, classifications, class_book;
  Sint16 books[64][8]; // or -1
};

struct mapping {
  int submaps, couplings;
  Uint8 magnitude[256], angle[256], submap_of[MAX_CHANNELS], floor[16], residue[16];
};

struct mode {
  bool is_long;
  int mapping;
};

struct complex_number {
  float re, im;
};

// transform has the tables for one size of block.
struct transform {
  int size;
  float *slope; // the rising half of the window
  struct complex_number *before, *after, *roots;
  Uint16 *reversed;
};

struct vorbis {
  struct ogg ogg;
  int channels, rate;
  Sint64 frames;
  Uint8 *comments;
  size_t comments_size;

  int book_count, floor_count, residue_count, mapping_count, mode_count;
  struct codebook *books;
  struct floor *floors;
  struct residue *residues;
  struct mapping *mappings;
  struct mode *modes;
  struct transform transforms[2]; // short and long

  float *spectra[MAX_CHANNELS], *overlaps[MAX_CHANNELS], *block, *work;
  Uint8 *classes;
  int last_size; // of the block whose second half is in overlaps, or zero
  float *output;
  int output_frames, output_taken;

  struct allocation *allocations;
  size_t allocated;
};

// open_vorbis sets an error if it fails. The file must outlast the decoder.
struct vorbis *open_vorbis(const Uint8 *file, size_t size);
void close_vorbis(struct vorbis *v);
// vorbis_comment returns a copy of a comment's value, or null.
char *vorbis_comment(const struct vorbis *v, const char *name);
int read_vorbis(struct vorbis *v, float *to, int frames);
void seek_vorbis(struct vorbis *v, Sint64 frame);

// vorbis_allocate returns zeros that close_vorbis frees, or null if the file asks for too much.
void *vorbis_allocate(struct vorbis *v, Uint64 size);

// begin_packet reads the stream's next packet.
INLINE bool begin_packet(struct vorbis *v, struct bits *b) {
  struct fifo *packet = &v->ogg.packet;
  void *padding = next_ogg_packet(&v->ogg) ? fifo_extend(packet, 8) : NULL;
  if (!padding) return false;
  memset(padding, 0, 8);
  *b = (struct bits){packet->data + packet->start, 0, 8ull * (packet->size - 8)};
  return true;
}

// These read a part of the setup header, and report whether it is valid.
bool read_codebook(struct vorbis *v, struct bits *b, struct codebook *book);
bool read_floor(const struct vorbis *v, struct bits *b, struct floor *floor);
bool read_residue(const struct vorbis *v, struct bits *b, struct residue *residue);

// decode_floor reports whether the channel has any sound in this packet.
bool decode_floor(const struct vorbis *v, struct bits *b, const struct floor *floor, struct curve *curve);
void apply_floor(const struct floor *floor, const struct curve *curve, float *spectrum, int size);
// decode_residue adds to the vectors that are wanted.
void decode_residue(struct vorbis *v, struct bits *b, const struct residue *residue, float **vectors, const bool *wanted, int count, int size);

bool prepare_transform(struct vorbis *v, struct transform *t, int size);
// inverse_mdct makes t->size samples from half as many lines, which it overwrites. work has room for those too.
void inverse_mdct(const struct transform *t, float *samples, float *spectrum, float *work);
