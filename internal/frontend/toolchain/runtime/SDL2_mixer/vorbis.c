// Turns the audio packets of a Vorbis stream into samples.
#include "vorbis.h"

static void uncouple(float *magnitudes, float *angles, int size) {
  for (int i = 0; i < size; i++) {
    float magnitude = magnitudes[i], angle = angles[i], step = magnitude > 0 ? angle : -angle;
    magnitudes[i] = angle > 0 ? magnitude : magnitude + step;
    angles[i] = angle > 0 ? magnitude - step : magnitude;
  }
}

static void decode_spectra(struct vorbis *v, struct bits *b, const struct mapping *m, int size) {
  struct curve curves[MAX_CHANNELS];
  bool audible[MAX_CHANNELS], coded[MAX_CHANNELS];
  for (int c = 0; c < v->channels; c++) {
    coded[c] = audible[c] = decode_floor(v, b, &v->floors[m->floor[m->submap_of[c]]], &curves[c]);
    memset(v->spectra[c], 0, size * sizeof(float));
  }
  for (int i = 0; i < m->couplings; i++)
    if (coded[m->magnitude[i]] || coded[m->angle[i]]) coded[m->magnitude[i]] = coded[m->angle[i]] = true;
  for (int submap = 0; submap < m->submaps; submap++) {
    float *vectors[MAX_CHANNELS];
    bool wanted[MAX_CHANNELS];
    int count = 0;
    for (int c = 0; c < v->channels; c++) {
      if (m->submap_of[c] != submap) continue;
      vectors[count] = v->spectra[c];
      wanted[count++] = coded[c];
    }
    decode_residue(v, b, &v->residues[m->residue[submap]], vectors, wanted, count, size);
  }
  for (int i = m->couplings - 1; i >= 0; i--) uncouple(v->spectra[m->magnitude[i]], v->spectra[m->angle[i]], size);
  for (int c = 0; c < v->channels; c++) {
    if (audible[c]) apply_floor(&v->floors[m->floor[m->submap_of[c]]], &curves[c], v->spectra[c], size);
    else memset(v->spectra[c], 0, size * sizeof(float));
  }
}

// taper applies half a window, from a block's edge inwards. Beside a shorter block the slope is that one's, and is centred.
static void taper(float *edge, int inwards, int half, const struct transform *neighbour) {
  int length = neighbour->size / 2, margin = (half - length) / 2;
  for (int i = 0; i < margin; i++) edge[i * inwards] = 0;
  for (int i = 0; i < length; i++) edge[(margin + i) * inwards] *= neighbour->slope[i];
}

// overlap makes a channel's sound from the middle of the last block to the middle of this one.
static void overlap(struct vorbis *v, int channel, int size) {
  // Vorbis orders surround channels otherwise than SDL does.
  static const char *const places[MAX_CHANNELS + 1] = {"", "0", "01", "021", "0123", "02134", "021453", "0215643", "02167453"};
  float *out = v->output + (places[v->channels][channel] - '0'), *last = v->overlaps[channel];
  int shift = size / 4 - v->last_size / 4;
  for (int i = 0; i < v->output_frames; i++)
    out[i * v->channels] = (i < v->last_size / 2 ? last[i] : 0) + (i + shift >= 0 ? v->block[i + shift] : 0);
  memcpy(last, v->block + size / 2, size / 2 * sizeof *last);
}

// decode_packet replaces the output, and returns false at the end. Headers and the first audio packet give no frames.
static bool decode_packet(struct vorbis *v) {
  struct bits b;
  v->output_frames = v->output_taken = 0;
  if (!begin_packet(v, &b)) return false;
  bool is_header = take_bits(&b, 1);
  int number = take_bits(&b, ilog(v->mode_count - 1));
  if (is_header || number >= v->mode_count || ran_out(&b)) return true;
  struct mode mode = v->modes[number];
  const struct transform *own = &v->transforms[mode.is_long];
  const struct transform *previous = &v->transforms[mode.is_long && take_bits(&b, 1)];
  const struct transform *next = &v->transforms[mode.is_long && take_bits(&b, 1)];
  int size = own->size;
  decode_spectra(v, &b, &v->mappings[mode.mapping], size / 2);
  v->output_frames = v->last_size ? v->last_size / 4 + size / 4 : 0;
  for (int c = 0; c < v->channels; c++) {
    inverse_mdct(own, v->block, v->spectra[c], v->work);
    taper(v->block, 1, size / 2, previous);
    taper(v->block + size - 1, -1, size / 2, next);
    overlap(v, c, size);
  }
  v->last_size = size;
  return true;
}

// read_vorbis only passes over the frames if to is null.
int read_vorbis(struct vorbis *v, float *to, int frames) {
  while (v->output_taken == v->output_frames)
    if (!decode_packet(v)) return 0;
  frames = SDL_min(frames, v->output_frames - v->output_taken);
  if (to) memcpy(to, v->output + v->output_taken * v->channels, frames * v->channels * sizeof *to);
  v->output_taken += frames;
  return frames;
}

void seek_vorbis(struct vorbis *v, Sint64 frame) {
  // The last page's count may leave out some of its frames, so it is no place to count on from.
  struct ogg_mark before, last;
  find_ogg_pages(&v->ogg, SDL_min(frame, v->frames - 1), &before, &last);
  go_to_ogg_page(&v->ogg, before.page);
  v->last_size = 0;
  // The packet that ends the mark's page must be decoded too, since the next overlaps it.
  bool more = last.page;
  while (more) more = decode_packet(v) && (v->ogg.page < last.page || (v->ogg.page == last.page && !ends_ogg_page(&v->ogg)));
  v->output_frames = v->output_taken = 0;
  for (Sint64 left = frame - last.frames, passed = 1; left > 0 && passed; left -= passed) passed = read_vorbis(v, NULL, SDL_min(left, MAX_BLOCK));
}
