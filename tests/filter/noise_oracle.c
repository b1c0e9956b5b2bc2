// Perlin noise as Filter Effects 1 defines it, with its lattice made anew for each seed.
#include "filter/oracle.h"

#include <math.h>

typedef struct lattice {
  int32_t seed;
  bool made;
  int order[256];
  double gradients[4][256][2];
} lattice;

static int draw_number(int64_t *state, int bound) {
  *state = *state * 16807 % 2147483647;
  return (int)(*state % bound);
}

static const lattice *lattice_for(int32_t seed) {
  static lattice l;
  if (l.made && l.seed == seed)
    return &l;
  l = (lattice){.seed = seed, .made = true};
  int64_t state = seed > 0 ? seed : 1 - (int64_t)seed;
  for (int i = 0; i < 4 * 256; i++) {
    const double x = draw_number(&state, 512) - 256, y = draw_number(&state, 512) - 256;
    l.gradients[i / 256][i % 256][0] = x / hypot(x, y);
    l.gradients[i / 256][i % 256][1] = y / hypot(x, y);
    l.order[i % 256] = i % 256;
  }
  for (int i = 255; i > 0; i--) {
    const int j = draw_number(&state, 256), held = l.order[j];
    l.order[j] = l.order[i];
    l.order[i] = held;
  }
  return &l;
}

static double noise_at(const lattice *l, int channel, const double at[2], const int period[2]) {
  double sum = 0;
  for (int corner = 0; corner < 4; corner++) {
    const int cell[2] = {(int)at[0] + corner % 2, (int)at[1] + (corner >= 2)};
    const double dx = at[0] - cell[0], dy = at[1] - cell[1];
    const int shuffled =
        l->order[(l->order[cell[0] % period[0] % 256] + cell[1] % period[1]) % 256];
    const double *gradient = l->gradients[channel][shuffled];
    sum += (gradient[0] * dx + gradient[1] * dy) * (1 - dx * dx * (3 - 2 * fabs(dx))) *
           (1 - dy * dy * (3 - 2 * fabs(dy)));
  }
  return sum;
}

pixel turbulence_at(const skr_turbulence *turbulence, skr_rect tile, double x, double y) {
  double frequency[2] = {turbulence->frequency.x, turbulence->frequency.y};
  const double size[2] = {tile.x1 - tile.x0, tile.y1 - tile.y0};
  int cells[2] = {256, 256};
  for (int i = 0; i < 2 && turbulence->stitch; i++) {
    const double exact = frequency[i] * size[i];
    cells[i] = (int)(exact / floor(exact) < ceil(exact) / exact ? floor(exact) : ceil(exact));
    frequency[i] = cells[i] / size[i];
  }
  pixel sum = {{0}};
  for (int channel = 0; channel < 4; channel++) {
    for (int times = 1; times < 1 << turbulence->octaves; times *= 2) {
      const double noise =
          noise_at(lattice_for(turbulence->seed), channel,
                   (const double[]){x * frequency[0] * times, y * frequency[1] * times},
                   (const int[]){cells[0] * times, cells[1] * times});
      sum.c[channel] += (turbulence->fractal ? noise : fabs(noise)) / times;
    }
    if (turbulence->fractal)
      sum.c[channel] = (sum.c[channel] + 1) / 2;
  }
  return sum;
}
