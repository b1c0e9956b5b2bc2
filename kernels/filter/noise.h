// Perlin noise, summed over octaves.
#pragma once

#include "kernels/filter/fetch.h"

// A point's place on one axis of the lattice.
typedef struct lattice_place {
  vint cells[2];
  vfloat past; // the distance from the first
  vfloat shares[2];
} lattice_place;

INLINE lattice_place place_on_lattice(vfloat at, float period) {
  const vfloat whole = v_floor(at);
  const vfloat cell = whole - v_floor((whole + 0.5f) / period) * period;
  lattice_place place;
  place.cells[0] = v_truncate(v_clamp(cell, 0, period));
  place.cells[1] = vi_select(cell + 1.0f < period, place.cells[0] + 1, vi_splat(0));
  place.past = at - whole;
  place.shares[1] = place.past * place.past * (3.0f - 2.0f * place.past);
  place.shares[0] = 1.0f - place.shares[1];
  return place;
}

// At low frequencies all lanes are in one cell, and a load does for a gather. PoCL does not unroll
// the loop of vi_gather(), and noise is nine times slower with that.
INLINE vint look_up(GLOBAL const uint32_t *table, vint indices, bool all_alike) {
  if (all_alike)
    return vi_splat((int32_t)table[V_LANE(indices, 0)]);
  vint words = indices;
  UNROLLED
  for (int lane = 0; lane < VECTOR; lane++)
    V_LANE(words, lane) = (int32_t)table[(uint32_t)V_LANE(indices, lane)];
  return words;
}

INLINE void add_octave(GLOBAL const uint32_t *lattice, lattice_place u, lattice_place v,
                       bool all_alike, vfloat *channels) {
  for (int column = 0; column < 2; column++) {
    const vint shuffled = look_up(lattice, u.cells[column] & (NOISE_CELLS - 1), all_alike);
    for (int row = 0; row < 2; row++) {
      const vint cell = ((shuffled + v.cells[row]) & (NOISE_CELLS - 1)) * 4;
      const vfloat share = u.shares[column] * v.shares[row];
      const vfloat dx = (u.past - (float)column) * share, dy = (v.past - (float)row) * share;
      for (int channel = 0; channel < 4; channel++) {
        const vint gradient = look_up(lattice + NOISE_CELLS + channel, cell, all_alike);
        channels[channel] = v_fma(v_from_int((vint)((vuint)gradient << 16) >> 16), dx,
                                  v_fma(v_from_int(gradient >> 16), dy, channels[channel]));
      }
    }
  }
}

INLINE vcolor make_noise(op_noise op, GLOBAL const uint32_t *lattice, int32_t x, int32_t y) {
  const vfloat across = positions_from(x) * op.step[0] + op.origin[0];
  const vfloat down = v_splat((float)y * op.step[1] + op.origin[1]);
  vfloat sums[4];
  for (int channel = 0; channel < 4; channel++)
    sums[channel] = v_splat(op.fractal ? 0.5f : 0);
  for (uint32_t octave = 0; octave < op.octaves; octave++) {
    const float times = (float)(1 << octave);
    const lattice_place u = place_on_lattice(across * times, op.period[0] * times);
    const lattice_place v = place_on_lattice(down * times, op.period[1] * times);
    vfloat noise[4] = {v_splat(0), v_splat(0), v_splat(0), v_splat(0)};
    if (v_all(u.cells[0] == V_LANE(u.cells[0], 0)))
      add_octave(lattice, u, v, true, noise);
    else
      add_octave(lattice, u, v, false, noise);
    const float amplitude = (op.fractal ? 0.5f : 1) / (32767 * times);
    for (int channel = 0; channel < 4; channel++)
      sums[channel] += (op.fractal ? noise[channel] : v_abs(noise[channel])) * amplitude;
  }
  return color_premultiply(color_of(v_clamp(sums[0], 0, 1), v_clamp(sums[1], 0, 1),
                                    v_clamp(sums[2], 0, 1), v_clamp(sums[3], 0, 1)));
}
