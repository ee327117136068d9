// Gravity between bodies, a matrix product and the escape times of a Julia set.
#include <math.h>

#include "kernel.h"

enum { BODIES = 16, SIDE = 40 };
static struct body { double x, y, z, vx, vy, vz, mass; } bodies[BODIES];
static float a[SIDE][SIDE], b[SIDE][SIDE], product[SIDE][SIDE];

static KEEP void attract(double dt) {
  for (struct body *p = bodies; p < bodies + BODIES; p++) {
    for (struct body *q = p + 1; q < bodies + BODIES; q++) {
      double dx = p->x - q->x, dy = p->y - q->y, dz = p->z - q->z, squared = dx * dx + dy * dy + dz * dz + 0.01;
      double pull = dt / (squared * sqrt(squared));
      p->vx -= dx * q->mass * pull, p->vy -= dy * q->mass * pull, p->vz -= dz * q->mass * pull;
      q->vx += dx * p->mass * pull, q->vy += dy * p->mass * pull, q->vz += dz * p->mass * pull;
    }
    p->x += dt * p->vx, p->y += dt * p->vy, p->z += dt * p->vz;
  }
}

static KEEP void multiply(void) {
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
      float sum = 0;
      for (int k = 0; k < SIDE; k++) sum += a[i][k] * b[k][j];
      product[i][j] = sum;
    }
}

static KEEP int escape_time(double x, double y) {
  int n = 0;
  for (; n < 100 && x * x + y * y < 4; n++) {
    double next = x * x - y * y - 0.8;
    y = 2 * x * y + 0.156, x = next;
  }
  return n;
}

static double unit(uint32_t *seed) { return next_random(seed) / 16777216.0; }

static uint32_t round_of_work(uint32_t seed) {
  for (int i = 0; i < BODIES; i++) bodies[i] = (struct body){unit(&seed), unit(&seed), unit(&seed), 0, 0, 0, unit(&seed)};
  for (int step = 0; step < 100; step++) attract(0.001);
  for (int i = 0; i < SIDE * SIDE; i++) a[i / SIDE][i % SIDE] = unit(&seed), b[i / SIDE][i % SIDE] = unit(&seed);
  multiply();
  uint32_t sum = (int)floor(1000 * bodies[0].x + product[3][5]);
  for (int i = 0; i < 1000; i++) sum += escape_time(3 * unit(&seed) - 1.5, 2 * unit(&seed) - 1);
  return sum;
}
