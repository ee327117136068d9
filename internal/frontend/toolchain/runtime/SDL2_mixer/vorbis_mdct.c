// The inverse MDCT of a block of n samples. It unfolds a DCT-IV of size n/2, which is a Fourier transform of size n/4 between two rotations.
#include "vorbis.h"

typedef struct complex_number number;

INLINE number product(number a, number b) { return (number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
static number turn_back(double angle) { return (number){cos(angle), -sin(angle)}; }

bool prepare_transform(struct vorbis *v, struct transform *t, int size) {
  int half = size / 2, quarter = size / 4;
  *t = (struct transform){size, vorbis_allocate(v, half * sizeof(float)), vorbis_allocate(v, 3 * quarter * sizeof(number))};
  t->reversed = vorbis_allocate(v, quarter * sizeof *t->reversed);
  if (!t->slope || !t->before || !t->reversed) return false;
  t->after = t->before + quarter;
  t->roots = t->after + quarter;
  for (int i = 0; i < half; i++) {
    double sine = sin((i + 0.5) / half * M_PI / 2);
    t->slope[i] = sin(M_PI / 2 * sine * sine);
  }
  for (int i = 0; i < quarter; i++) {
    t->before[i] = turn_back(M_PI * (i + 0.25) / half);
    t->after[i] = turn_back(M_PI * i / half);
    t->roots[i] = turn_back(2 * M_PI * i / quarter);
    t->reversed[i] = __builtin_bitreverse16(i) >> (16 - ilog(quarter - 1));
  }
  return true;
}

// fourier takes its input in the order of reversed bits.
static void fourier(number *values, int count, const number *roots) {
  for (int span = 1; span < count; span *= 2) {
    int stride = count / (2 * span);
    for (number *even = values; even < values + count; even += 2 * span) {
      for (int i = 0; i < span; i++) {
        number a = even[i], b = product(even[i + span], roots[i * stride]);
        even[i] = (number){a.re + b.re, a.im + b.im};
        even[i + span] = (number){a.re - b.re, a.im - b.im};
      }
    }
  }
}

void inverse_mdct(const struct transform *t, float *samples, float *spectrum, float *work) {
  int half = t->size / 2, quarter = t->size / 4;
  number *values = (number *)work;
  for (int i = 0; i < quarter; i++) values[t->reversed[i]] = product((number){spectrum[2 * i], spectrum[half - 1 - 2 * i]}, t->before[i]);
  fourier(values, quarter, t->roots);
  for (int i = 0; i < quarter; i++) {
    number value = product(values[i], t->after[i]);
    spectrum[2 * i] = value.re;
    spectrum[half - 1 - 2 * i] = -value.im;
  }
  for (int i = 0; i < quarter; i++) {
    samples[i] = spectrum[quarter + i];
    samples[half - 1 - i] = -spectrum[quarter + i];
    samples[3 * quarter - 1 - i] = samples[3 * quarter + i] = -spectrum[i];
  }
}
