// The three headers of a Vorbis stream.
#include "vorbis.h"

enum { IDENTIFICATION = 1, COMMENTS = 3, SETUP = 5, MAX_ALLOCATED = 32 << 20 };

struct allocation {
  struct allocation *next;
  double data[];
};

void *vorbis_allocate(struct vorbis *v, Uint64 size) {
  struct allocation *a = size <= MAX_ALLOCATED - v->allocated ? calloc(1, sizeof *a + size) : NULL;
  if (!a) return NULL;
  a->next = v->allocations;
  v->allocations = a;
  v->allocated += size;
  return a->data;
}

static bool begin_header(struct vorbis *v, struct bits *b, int type) {
  if (!begin_packet(v, b) || b->data[0] != type || memcmp(b->data + 1, "vorbis", 6)) return false;
  b->at = 7 * 8;
  return true;
}

static bool read_identification(struct vorbis *v) {
  struct bits b;
  if (!begin_header(v, &b, IDENTIFICATION) || take_bits(&b, 32)) return false;
  v->channels = take_bits(&b, 8);
  v->rate = take_bits(&b, 32);
  b.at += 3 * 32; // bit rates
  int small = 1 << take_bits(&b, 4), large = 1 << take_bits(&b, 4);
  if (v->channels < 1 || v->channels > MAX_CHANNELS || small < 64 || large < small || large > MAX_BLOCK) return false;
  return prepare_transform(v, &v->transforms[0], small) && prepare_transform(v, &v->transforms[1], large);
}

static bool keep_comments(struct vorbis *v) {
  struct bits b;
  if (!begin_header(v, &b, COMMENTS)) return false;
  v->comments_size = (b.end - b.at) / 8;
  v->comments = vorbis_allocate(v, v->comments_size + 8);
  if (v->comments) memcpy(v->comments, b.data + b.at / 8, v->comments_size);
  return v->comments;
}

char *vorbis_comment(const struct vorbis *v, const char *name) {
  struct bits b = {v->comments, 0, 8ull * v->comments_size};
  Uint32 vendor = take_bits(&b, 32), name_size = strlen(name);
  b.at += 8ull * vendor;
  for (Uint32 count = take_bits(&b, 32); count--;) {
    Uint32 size = take_bits(&b, 32);
    const char *text = (const char *)b.data + b.at / 8;
    b.at += 8ull * size;
    if (ran_out(&b)) break;
    if (size > name_size && !strncasecmp(text, name, name_size) && text[name_size] == '=') return strndup(text + name_size + 1, size - name_size - 1);
  }
  return NULL;
}

static bool read_mapping(const struct vorbis *v, struct bits *b, struct mapping *m) {
  bool valid = take_bits(b, 16) == 0;
  m->submaps = take_bits(b, 1) ? take_bits(b, 4) + 1 : 1;
  m->couplings = take_bits(b, 1) ? take_bits(b, 8) + 1 : 0;
  for (int i = 0; i < m->couplings; i++) {
    m->magnitude[i] = take_bits(b, ilog(v->channels - 1));
    m->angle[i] = take_bits(b, ilog(v->channels - 1));
    valid &= m->magnitude[i] != m->angle[i] && m->magnitude[i] < v->channels && m->angle[i] < v->channels;
  }
  valid &= take_bits(b, 2) == 0;
  for (int c = 0; c < v->channels && m->submaps > 1; c++) {
    m->submap_of[c] = take_bits(b, 4);
    valid &= m->submap_of[c] < m->submaps;
  }
  for (int i = 0; i < m->submaps; i++) {
    b->at += 8;
    m->floor[i] = take_bits(b, 8);
    m->residue[i] = take_bits(b, 8);
    valid &= m->floor[i] < v->floor_count && m->residue[i] < v->residue_count;
  }
  return valid;
}

static bool read_mode(const struct vorbis *v, struct bits *b, struct mode *mode) {
  mode->is_long = take_bits(b, 1);
  bool known = take_bits(b, 32) == 0;
  mode->mapping = take_bits(b, 8);
  return known && mode->mapping < v->mapping_count;
}

// READ_LIST reads a count of so many bits, and then each item.
#define READ_LIST(list, count, count_bits, read)            \
  count = take_bits(&b, count_bits) + 1;                    \
  if (!(list = vorbis_allocate(v, count * sizeof *list))) return false; \
  for (int i = 0; i < count; i++)                           \
    if (!read(v, &b, &list[i])) return false

static bool read_setup(struct vorbis *v) {
  struct bits b;
  if (!begin_header(v, &b, SETUP)) return false;
  READ_LIST(v->books, v->book_count, 8, read_codebook);
  int placeholders = take_bits(&b, 6) + 1;
  b.at += 16 * placeholders;
  READ_LIST(v->floors, v->floor_count, 6, read_floor);
  READ_LIST(v->residues, v->residue_count, 6, read_residue);
  READ_LIST(v->mappings, v->mapping_count, 6, read_mapping);
  READ_LIST(v->modes, v->mode_count, 6, read_mode);
  return take_bits(&b, 1);
}

static bool allocate_buffers(struct vorbis *v) {
  int size = v->transforms[1].size, all_halves = v->channels * size / 2;
  float *floats = vorbis_allocate(v, (4 * all_halves + size) * sizeof(float));
  v->classes = vorbis_allocate(v, all_halves);
  if (!floats || !v->classes) return false;
  for (int c = 0; c < v->channels; c++) {
    v->spectra[c] = floats + c * size;
    v->overlaps[c] = v->spectra[c] + size / 2;
  }
  v->work = floats + 2 * all_halves;
  v->output = v->work + all_halves;
  v->block = v->output + all_halves;
  return true;
}

struct vorbis *open_vorbis(const Uint8 *file, size_t size) {
  struct vorbis *v = calloc(1, sizeof *v);
  if (v) v->ogg = (struct ogg){file, size};
  if (!v || !read_identification(v) || !keep_comments(v) || !read_setup(v) || !allocate_buffers(v)) {
    close_vorbis(v);
    SDL_SetError("The Ogg file is damaged or too large, or is not Vorbis with floor 1 and at most %d channels", MAX_CHANNELS);
    return NULL;
  }
  struct ogg_mark before, last;
  find_ogg_pages(&v->ogg, INT64_MAX, &before, &last);
  v->frames = last.frames;
  return v;
}

void close_vorbis(struct vorbis *v) {
  if (!v) return;
  for (struct allocation *a = v->allocations, *next; a; a = next) {
    next = a->next;
    free(a);
  }
  free(v->ogg.packet.data);
  free(v);
}
