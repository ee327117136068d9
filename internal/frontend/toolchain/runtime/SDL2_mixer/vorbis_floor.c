// Vorbis floors of type 1: the outline of a spectrum, as straight lines on a scale of decibels.
#include "vorbis.h"

static bool read_class(const struct vorbis *v, struct bits *b, struct floor_class *class) {
  class->dimensions = take_bits(b, 3) + 1;
  class->subclass_bits = take_bits(b, 2);
  class->master_book = class->subclass_bits ? take_bits(b, 8) : 0;
  bool valid = class->master_book < v->book_count;
  for (int i = 0; i < 1 << class->subclass_bits; i++) {
    class->books[i] = take_bits(b, 8) - 1;
    valid &= class->books[i] < v->book_count;
  }
  return valid;
}

// order_points sorts the points, and finds each one's nearest neighbours among those before it.
static bool order_points(struct floor *f) {
  for (int i = 0; i < f->points; i++) {
    int rank = 0;
    f->low[i] = 0;
    f->high[i] = 1;
    for (int j = 0; j < f->points; j++) {
      if (j != i && f->x[j] == f->x[i]) return false;
      rank += f->x[j] < f->x[i];
      if (j < i && f->x[j] < f->x[i] && f->x[j] > f->x[f->low[i]]) f->low[i] = j;
      if (j < i && f->x[j] > f->x[i] && f->x[j] < f->x[f->high[i]]) f->high[i] = j;
    }
    f->sorted[rank] = i;
  }
  return true;
}

bool read_floor(const struct vorbis *v, struct bits *b, struct floor *f) {
  if (take_bits(b, 16) != 1) return false;
  int classes = 0;
  f->partitions = take_bits(b, 5);
  for (int i = 0; i < f->partitions; i++) {
    f->class_of[i] = take_bits(b, 4);
    classes = SDL_max(classes, f->class_of[i] + 1);
  }
  for (int i = 0; i < classes; i++)
    if (!read_class(v, b, &f->classes[i])) return false;
  f->multiplier = take_bits(b, 2) + 1;
  int range_bits = take_bits(b, 4);
  f->x[1] = 1 << range_bits;
  f->points = 2;
  for (int i = 0; i < f->partitions; i++) {
    for (int j = 0; j < f->classes[f->class_of[i]].dimensions; j++) {
      if (f->points == MAX_FLOOR_POINTS) return false;
      f->x[f->points++] = take_bits(b, range_bits);
    }
  }
  return order_points(f);
}

// correct applies a coded difference. Its values alternate in sign as long as there is room on both sides.
static int correct(int predicted, int difference, int range) {
  int above = range - predicted, room = 2 * SDL_min(above, predicted);
  if (difference >= room) return above > predicted ? difference : range - difference - 1;
  return difference % 2 ? predicted - (difference + 1) / 2 : predicted + difference / 2;
}

static void reconstruct(const struct floor *f, int *y, int range) {
  bool drawn[MAX_FLOOR_POINTS] = {true, true};
  for (int i = 2; i < f->points; i++) {
    int low = f->low[i], high = f->high[i];
    int predicted = y[low] + (y[high] - y[low]) * (f->x[i] - f->x[low]) / (f->x[high] - f->x[low]);
    if (y[i]) drawn[low] = drawn[high] = drawn[i] = true;
    y[i] = y[i] ? SDL_clamp(correct(predicted, y[i], range), 0, range - 1) : predicted;
  }
  for (int i = 0; i < f->points; i++) y[i] = drawn[i] ? SDL_min(y[i] * f->multiplier, 255) : -1;
}

bool decode_floor(const struct vorbis *v, struct bits *b, const struct floor *f, struct curve *curve) {
  static const int ranges[] = {256, 128, 86, 64};
  if (!take_bits(b, 1)) return false;
  int range = ranges[f->multiplier - 1], *y = curve->y;
  *y++ = take_bits(b, ilog(range - 1));
  *y++ = take_bits(b, ilog(range - 1));
  for (int i = 0; i < f->partitions; i++) {
    const struct floor_class *class = &f->classes[f->class_of[i]];
    int subclasses = class->subclass_bits ? decode_entry(&v->books[class->master_book], b) : 0;
    for (int j = 0; j < class->dimensions; j++, subclasses >>= class->subclass_bits) {
      int book = class->books[subclasses & ((1 << class->subclass_bits) - 1)];
      *y++ = book < 0 ? 0 : decode_entry(&v->books[book], b);
    }
  }
  if (ran_out(b)) return false;
  reconstruct(f, curve->y, range);
  return true;
}

// The 256 levels are evenly spaced over 140 dB.
static float amplitudes[256];

static void scale_by_line(float *spectrum, int size, int x0, int y0, int x1, int y1) {
  int width = x1 - x0, step = (y1 - y0) / width, rest = abs(y1 - y0) - abs(step) * width, error = 0;
  for (int x = x0, y = y0; x < SDL_min(x1, size); x++) {
    spectrum[x] *= amplitudes[y];
    y += step;
    error += rest;
    if (error >= width) {
      error -= width;
      y += y1 < y0 ? -1 : 1;
    }
  }
}

void apply_floor(const struct floor *f, const struct curve *curve, float *spectrum, int size) {
  for (int i = 0; i < 256 && !amplitudes[255]; i++) amplitudes[i] = pow(10, (i - 255) * 140.0 / 256 / 20);
  int x = 0, y = curve->y[0];
  for (int i = 1; i < f->points; i++) {
    int point = f->sorted[i];
    if (curve->y[point] < 0) continue;
    scale_by_line(spectrum, size, x, y, f->x[point], curve->y[point]);
    x = f->x[point];
    y = curve->y[point];
  }
  if (x < size) scale_by_line(spectrum, size, x, y, size, y);
}
