// Changes the rate of sound, with a sinc filter under a Kaiser window.
#include "audio.h"

enum { PHASES = 1024 };

static float filters[PHASES + 1][FILTER_WIDTH];

// bessel is the modified Bessel function of order zero.
static double bessel(double x) {
  double sum = 1, term = 1;
  for (int k = 1; term > 1e-9; k++) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

static void make_filters(void) {
  const double beta = 7.857, reach = FILTER_WIDTH / 2, peak = bessel(beta); // that keeps side lobes 80 dB down
  for (int phase = 0; phase <= PHASES; phase++) {
    for (int tap = 0; tap < FILTER_WIDTH; tap++) {
      double x = tap - (reach - 1) - (double)phase / PHASES;
      double window = bessel(beta * sqrt(1 - x * x / (reach * reach))) / peak;
      filters[phase][tap] = x ? window * sin(M_PI * x) / (M_PI * x) : 1;
    }
  }
}

INLINE int run_filter(struct resampler *r, int channels, float *to, int room, const float *from, int frames) {
  int frame = r->frame, phase = r->phase, made = 0;
  int whole = r->from_rate / r->to_rate, part = r->from_rate % r->to_rate;
  for (; made < room && frame + FILTER_WIDTH <= frames; made++) {
    const float *filter = filters[(phase * PHASES + r->to_rate / 2) / r->to_rate];
    for (int c = 0; c < channels; c++) {
      float sum = 0;
      for (int tap = 0; tap < FILTER_WIDTH; tap++) sum += filter[tap] * from[(frame + tap) * channels + c];
      *to++ = sum;
    }
    frame += whole;
    phase += part;
    if (phase >= r->to_rate) {
      phase -= r->to_rate;
      frame++;
    }
  }
  r->frame = frame;
  r->phase = phase;
  return made;
}

int resample(struct resampler *r, float *to, int room, const float *from, int frames) {
  if (!filters[0][FILTER_WIDTH / 2 - 1]) make_filters();
  return r->channels == 2 ? run_filter(r, 2, to, room, from, frames) : run_filter(r, r->channels, to, room, from, frames);
}
