// OP_NOISE: feTurbulence, which is Perlin noise summed over octaves.
//
// Each corner of a square lattice has a random gradient for each channel. The noise at a point is
// the dot product of each of the four nearest gradients with the vector from its corner to the
// point, mixed by smoothstep weights. Each octave doubles the frequency and halves the amplitude.
#pragma once

#include "kernels/filter/fetch.h"

// Where a point lies on one axis of the lattice: between two corners, each with a weight.
typedef struct lattice_position {
  vint corners[2];
  vfloat fraction; // the distance from the first corner
  vfloat weights[2];
} lattice_position;

// The corners wrap at `period`. The remainder is taken in floats, and adding 0.5 keeps the quotient
// of an exact multiple from rounding down.
INLINE lattice_position lattice_position_of(vfloat at, float period) {
  const vfloat whole = v_floor(at);
  const vfloat cell = whole - v_floor((whole + 0.5f) / period) * period;
  lattice_position position;
  position.corners[0] = v_truncate(v_clamp(cell, 0, period));
  position.corners[1] = vi_select(cell + 1.0f < period, position.corners[0] + 1, vi_splat(0));
  position.fraction = at - whole;
  position.weights[1] = position.fraction * position.fraction * (3.0f - 2.0f * position.fraction);
  position.weights[0] = 1.0f - position.weights[1];
  return position;
}

// At low frequencies all lanes are in the same cell, and one load replaces the gather.
INLINE vint look_up(GLOBAL const uint32_t *table, vint indices, bool same_cell) {
  return same_cell ? vi_splat((int32_t)table[V_LANE(indices, 0)]) : vi_gather(table, indices);
}

// Adds one octave to the four channels, in units of 1 / NOISE_GRADIENT_ONE. The permutation hashes
// a corner to a cell of the gradient table. Arithmetic shifts then extract the gradient's signed
// halves.
INLINE void add_octave(GLOBAL const uint32_t *lattice, lattice_position u, lattice_position v,
                       bool same_cell, vfloat *channels) {
  for (int column = 0; column < 2; column++) {
    const vint shuffled = look_up(lattice, u.corners[column] & (NOISE_CELLS - 1), same_cell);
    for (int row = 0; row < 2; row++) {
      const vint cell = ((shuffled + v.corners[row]) & (NOISE_CELLS - 1)) * 4;
      const vfloat weight = u.weights[column] * v.weights[row];
      const vfloat dx = (u.fraction - (float)column) * weight,
                   dy = (v.fraction - (float)row) * weight;
      for (int channel = 0; channel < 4; channel++) {
        const vint gradient = look_up(lattice + NOISE_CELLS + channel, cell, same_cell);
        channels[channel] = v_fma(v_from_int((vint)((vuint)gradient << 16) >> 16), dx,
                                  v_fma(v_from_int(gradient >> 16), dy, channels[channel]));
      }
    }
  }
}

// Fractal noise sums the octaves around 0.5, and turbulence sums their absolute values.
INLINE vcolor make_noise(op_noise op, GLOBAL const uint32_t *lattice, int32_t x, int32_t y) {
  const vfloat across = positions_from(x) * op.step[0] + op.origin[0];
  const vfloat down = v_splat((float)y * op.step[1] + op.origin[1]);
  vfloat sums[4];
  for (int channel = 0; channel < 4; channel++)
    sums[channel] = v_splat(op.fractal ? 0.5f : 0);
  for (uint32_t octave = 0; octave < op.octaves; octave++) {
    const float frequency = (float)(1 << octave);
    const lattice_position u = lattice_position_of(across * frequency, op.period[0] * frequency);
    const lattice_position v = lattice_position_of(down * frequency, op.period[1] * frequency);
    vfloat noise[4] = {v_splat(0), v_splat(0), v_splat(0), v_splat(0)};
    if (v_all(u.corners[0] == V_LANE(u.corners[0], 0)))
      add_octave(lattice, u, v, /*same_cell=*/true, noise);
    else
      add_octave(lattice, u, v, /*same_cell=*/false, noise);
    const float amplitude = (op.fractal ? 0.5f : 1) / ((float)NOISE_GRADIENT_ONE * frequency);
    for (int channel = 0; channel < 4; channel++)
      sums[channel] += (op.fractal ? noise[channel] : v_abs(noise[channel])) * amplitude;
  }
  return color_premultiply(color_of(v_clamp(sums[0], 0, 1), v_clamp(sums[1], 0, 1),
                                    v_clamp(sums[2], 0, 1), v_clamp(sums[3], 0, 1)));
}
