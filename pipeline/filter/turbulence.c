// The operands of feTurbulence: the lattice of random gradients for a seed, and where the target's
// pixels lie on it. kernels/filter/noise.h computes the noise.
//
// Filter Effects prescribes the random numbers and the order in which they are used, so that every
// renderer draws the same noise.
#include "filter/execute.h"

// All further octaves together add less than 1/255.
enum { MAX_OCTAVES = 9 };
// For one pixel, in the units of stages/filter.h.
enum { OCTAVE_COST = 32 };
// A tile with more cells than this is not stitched: its noise is finer than pixels, so no seam
// would be visible.
enum { MAX_STITCHED_CELLS = 1 << 14 };

// Park and Miller's minimal standard generator.
enum { RANDOM_MODULUS = 2147483647, RANDOM_MULTIPLIER = 16807 };

static int32_t next_random(int32_t *state) {
  *state = (int32_t)((int64_t)*state * RANDOM_MULTIPLIER % RANDOM_MODULUS);
  return *state;
}

// A unit vector, packed as op_noise describes.
static uint32_t random_gradient(int32_t *state) {
  const double x = next_random(state) % (2 * NOISE_CELLS) - NOISE_CELLS;
  const double y = next_random(state) % (2 * NOISE_CELLS) - NOISE_CELLS;
  const double scale = NOISE_GRADIENT_ONE / skr_max(sqrt(x * x + y * y), 1);
  return (uint32_t)lrint(y * scale) << 16 | ((uint32_t)lrint(x * scale) & 0xffff);
}

// Draws the gradients channel by channel, and then shuffles the permutation.
static void make_lattice(int32_t seed, uint32_t *lattice) {
  int32_t state = seed <= 0 ? 1 - seed % (RANDOM_MODULUS - 1) : SKR_MIN(seed, RANDOM_MODULUS - 1);
  uint32_t gradients[4][NOISE_CELLS];
  for (int channel = 0; channel < 4; channel++)
    for (uint32_t cell = 0; cell < NOISE_CELLS; cell++) {
      lattice[cell] = cell;
      gradients[channel][cell] = random_gradient(&state);
    }
  for (int cell = NOISE_CELLS - 1; cell > 0; cell--) {
    const int other = next_random(&state) % NOISE_CELLS;
    const uint32_t moved = lattice[cell];
    lattice[cell] = lattice[other];
    lattice[other] = moved;
  }
  // The gradients are stored already permuted, which saves the kernel one look-up for each corner.
  for (int cell = 0; cell < NOISE_CELLS; cell++)
    for (int channel = 0; channel < 4; channel++)
      lattice[NOISE_CELLS + 4 * cell + channel] = gradients[channel][lattice[cell]];
}

// `size` is the length of the stitched tile in user units, or 0. `scale` is pixels per user unit,
// and pixel 0 of the target lies `start` pixels from the origin of user space.
//
// Stitching adjusts the frequency, by the smallest ratio, so that a whole number of cells fits the
// tile. The noise is periodic, so positions are reduced modulo the period in double, before a float
// could lose their fraction. As in Chromium, the noise is moved up and left by half a user unit.
static void map_axis_to_lattice(op_noise *op, int axis, double frequency, double size, double scale,
                                double start) {
  double period = NOISE_CELLS;
  const double cells = frequency * size;
  if (cells > 0 && cells < MAX_STITCHED_CELLS) {
    period = cells * cells < floor(cells) * ceil(cells) ? floor(cells) : ceil(cells);
    frequency = period / size;
  }
  op->period[axis] = (float)period;
  op->step[axis] = skr_kernel_float(fmod(frequency / scale, period));
  op->origin[axis] = skr_kernel_float(fmod(((start + 0.5) / scale + 0.5) * frequency, period));
}

skr_status skr_filter_emit_turbulence(skr_filter_executor *executor, const skr_filter_job *job,
                                      skr_point origin) {
  const skr_filter_node *node = skr_filter_node_of(executor->plan, job);
  const skr_turbulence *noise = &node->turbulence;
  const skr_affine grid = skr_filter_grid_at(executor->plan, job->level);
  const skr_rect tile = noise->stitch ? node->region : (skr_rect){0, 0, 0, 0};
  void *operands = NULL;
  SKR_TRY(skr_filter_append_op(executor, OP_NOISE,
                               sizeof(op_noise) + sizeof(uint32_t[5][NOISE_CELLS]), &operands));
  op_noise *op = operands;
  op->octaves = SKR_MIN(noise->octaves, MAX_OCTAVES);
  op->fractal = noise->fractal;
  map_axis_to_lattice(op, 0, noise->frequency.x, tile.x1 - tile.x0, grid.a, origin.x - grid.e);
  map_axis_to_lattice(op, 1, noise->frequency.y, tile.y1 - tile.y0, grid.d, origin.y - grid.f);
  make_lattice(noise->seed, (uint32_t *)(op + 1));
  executor->cost += OCTAVE_COST * op->octaves;
  return SKR_OK;
}
