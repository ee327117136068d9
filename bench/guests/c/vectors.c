// Loops that the compiler turns into SIMD: a filter over floats, a blend of bytes and a dot product.
#include "kernel.h"

enum { N = 4096 };
static float samples[N + 4], filtered[N];
static uint8_t front[N], back[N];
static int32_t left[N], right[N];

static KEEP void filter(float gain) {
  for (int i = 0; i < N; i++) filtered[i] = gain * (samples[i] + 2 * samples[i + 1] + samples[i + 2]);
}

static KEEP void blend(uint16_t alpha) {
  for (int i = 0; i < N; i++) back[i] = (uint16_t)(front[i] * alpha + back[i] * (256 - alpha)) >> 8;
}

static KEEP uint32_t dot(int shift) {
  uint32_t sum = 0;
  for (int i = 0; i < N; i++) sum += (uint32_t)(left[i] >> shift) * right[i];
  return sum;
}

static uint32_t round_of_work(uint32_t seed) {
  for (int i = 0; i < N; i++) samples[i] = front[i] = left[i] = right[N - 1 - i] = next_random(&seed);
  uint32_t sum = 0;
  for (int i = 0; i < 32; i++) {
    filter(i * 0.25f);
    blend(i * 8);
    sum += dot(i) + back[i] + (uint32_t)filtered[i];
  }
  return sum;
}
