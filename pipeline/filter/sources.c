// The operands of the nodes that make colour of their own from a position: noise and light.
#include "filter/run.h"

// The octaves after these add up to less than 1/255.
enum { MOST_OCTAVES = 9 };
// A stitched tile with more cells than this is finer than pixels; no seam could be seen in it.
enum { MOST_STITCHED_CELLS = 1 << 14 };

// The generator of Park and Miller, from which Filter Effects derives the lattice.
enum { RANDOM_MODULUS = 2147483647 };

static int32_t next_random(int32_t *state) {
  *state = (int32_t)(*state * INT64_C(16807) % RANDOM_MODULUS);
  return *state;
}

static uint32_t random_gradient(int32_t *state) {
  const double x = next_random(state) % (2 * NOISE_CELLS) - NOISE_CELLS;
  const double y = next_random(state) % (2 * NOISE_CELLS) - NOISE_CELLS;
  const double scale = NOISE_GRADIENT_ONE / skr_max(sqrt(x * x + y * y), 1);
  return (uint32_t)lrint(y * scale) << 16 | ((uint32_t)lrint(x * scale) & 0xffff);
}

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
  // Stored in shuffled order, which saves the kernel a look-up.
  for (int cell = 0; cell < NOISE_CELLS; cell++)
    for (int channel = 0; channel < 4; channel++)
      lattice[NOISE_CELLS + 4 * cell + channel] = gradients[channel][lattice[cell]];
}

// `size` is that of the stitched tile in user units, or 0. Pixel 0 of the target lies `start`
// pixels from the origin of user space. The noise repeats, so all is taken modulo its period, in
// double. As in Chromium, the noise lies half a user unit up and to the left.
static void place_noise(op_noise *op, int axis, double frequency, double size, double scale,
                        double start) {
  double period = NOISE_CELLS;
  const double cells = frequency * size;
  if (cells > 0 && cells < MOST_STITCHED_CELLS) {
    period = cells * cells < floor(cells) * ceil(cells) ? floor(cells) : ceil(cells);
    frequency = period / size;
  }
  op->period[axis] = (float)period;
  op->step[axis] = skr_fe_float(fmod(frequency / scale, period));
  op->origin[axis] = skr_fe_float(fmod(((start + 0.5) / scale + 0.5) * frequency, period));
}

skr_status skr_fe_emit_noise(skr_fe_run *run, const skr_fe_job *job, skr_point origin) {
  const skr_fe *node = skr_fe_node_of(run->plan, job);
  const skr_turbulence *noise = &node->turbulence;
  const skr_affine grid = skr_fe_grid_at(run->plan, job->level);
  const skr_rect tile = noise->stitch ? node->region : (skr_rect){0, 0, 0, 0};
  void *operands = NULL;
  SKR_TRY(
      skr_fe_append(run, OP_NOISE, sizeof(op_noise) + sizeof(uint32_t[5][NOISE_CELLS]), &operands));
  op_noise *op = operands;
  op->octaves = SKR_MIN(noise->octaves, MOST_OCTAVES);
  op->fractal = noise->fractal;
  place_noise(op, 0, noise->frequency.x, tile.x1 - tile.x0, grid.a, origin.x - grid.e);
  place_noise(op, 1, noise->frequency.y, tile.y1 - tile.y0, grid.d, origin.y - grid.f);
  make_lattice(noise->seed, (uint32_t *)(op + 1));
  run->cost += 32 * op->octaves;
  return SKR_OK;
}

static void aim_spot(op_light *op, const skr_lighting *light, const double scales[3]) {
  double axis[3];
  for (int i = 0; i < 3; i++)
    axis[i] = (light->points_at[i] - light->position[i]) * scales[i];
  const double length = hypot(hypot(axis[0], axis[1]), axis[2]);
  for (int i = 0; i < 3; i++)
    op->axis[i] = length > 0 ? (float)skr_clamp(axis[i] / length, -1, 1) : 0;
  const skr_affine cone = skr_rotation(skr_min(fabs(light->cone_degrees), 90));
  op->focus = skr_fe_float(light->focus);
  op->cone_cosine = (float)cone.a;
  op->cone_inverse_sine = (float)(1 / skr_max(cone.b, 1e-3));
}

skr_status skr_fe_emit_light(skr_fe_run *run, const skr_fe_job *job, op_planes from,
                             skr_point origin) {
  const skr_fe *node = skr_fe_node_of(run->plan, job);
  const skr_lighting *light = node->lighting;
  const skr_affine grid = skr_fe_grid_at(run->plan, job->level);
  const double scales[3] = {grid.a, grid.d, (grid.a + grid.d) / 2};
  op_light op = {.from = from,
                 .specular = light->specular,
                 .distant = light->light == SKR_LIGHT_DISTANT,
                 .spot = light->light == SKR_LIGHT_SPOT,
                 .position = {skr_fe_float(light->position[0] * grid.a + grid.e - origin.x - 0.5),
                              skr_fe_float(light->position[1] * grid.d + grid.f - origin.y - 0.5),
                              skr_fe_float(light->position[2] * scales[2])},
                 .color = {(float)skr_fe_channel_in(light->color.r, node->linear),
                           (float)skr_fe_channel_in(light->color.g, node->linear),
                           (float)skr_fe_channel_in(light->color.b, node->linear)},
                 .surface_scale = skr_fe_float(light->surface_scale),
                 .reflectance = skr_fe_float(light->constant),
                 .shininess = skr_fe_float(light->shininess)};
  if (op.distant) {
    const skr_affine around = skr_rotation(light->azimuth), up = skr_rotation(light->elevation);
    op.position[0] = (float)(around.a * up.a);
    op.position[1] = (float)(around.b * up.a);
    op.position[2] = (float)up.b;
  }
  if (op.spot)
    aim_spot(&op, light, scales);
  return SKR_FE_APPEND(run, OP_LIGHT, op);
}
