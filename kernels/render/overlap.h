// Coverage of the pixels in which parts of one path overlap or meet.
//
// A sum of signed areas is right as long as the winding within the pixel takes at most two
// neighbouring values. Otherwise it errs: +1 beside -1 cancels, and an edge that is drawn twice
// counts twice. Such pixels are found in three steps, each dearer and rarer than the one before:
//
//   1. A key whose corners all have a winding of 0 or 1, or all of 0 or -1, is left as it is.
//   2. In any other key, a pixel is a candidate if its corners and its area do not fit one edge.
//   3. A candidate gets 32 samples. If they confirm the overlap, their count replaces its area.
//
// So a shape without overlaps keeps its exact areas. What can go unseen is a sliver that passes
// between a pixel's corners, and a faint edge pixel of eight or more copies that lie on each other.
//
// This file has what both shapes share. overlap_cpu.h and overlap_gpu.h go through the steps.
#pragma once

#include "kernels/render/area.h"

// Rounding may leave an area off by this part of a pixel.
enum { AREA_SLACK_SHIFT = 6 };

// ---- Step 1

// Or-s biased sums together. The biases put the end of the allowed areas at a power of two, so that
// passing it sets a bit. Such a bit shows a winding, or an area, beyond the range from 0 to 1 in
// `positive`, and beyond that from -1 to 0 in `negative`.
typedef struct winding_check {
  vuint positive, negative;
} winding_check;

INLINE winding_check empty_winding_check(void) {
  const winding_check check = {(vuint)vi_splat(0), (vuint)vi_splat(0)};
  return check;
}

INLINE uint32_t positive_bias(sum_format f) {
  return (uint32_t)(pixel_area(f) - (pixel_area(f) >> AREA_SLACK_SHIFT));
}

// `biased` is a sum plus positive_bias().
INLINE void check_winding(winding_check *check, vuint biased, sum_format f) {
  const uint32_t negative_bias = uniform_sum(f, 1) + (uint32_t)(pixel_area(f) >> AREA_SLACK_SHIFT);
  check->positive |= biased;
  check->negative |= biased + (negative_bias - positive_bias(f));
}

INLINE bool is_beyond_range(vuint bits, sum_format f) {
  const uint32_t allowed = uniform_sum(f, 1) | ((uint32_t)pixel_area(f) - 1);
  return v_any((bits & ~allowed) != 0);
}

// ---- Step 2

// Where the mean winding is this large, a pixel counts as covered under the non-zero rule.
enum { DEEP_WINDING = 32 };

// The whole number that is nearest to a mean winding.
INLINE vint nearest_winding(sum_format f, vint area) {
  return (area + pixel_area(f) / 2) >> highest_bit((uint32_t)pixel_area(f));
}

// The windings at a sum's two corners, less `base`. They are taken to be near it.
typedef struct corner_pair {
  vint left, right;
} corner_pair;

INLINE corner_pair corners_of(sum_format f, vuint sum, vint base) {
  const vuint corners = sum - (vuint)area_of(f, sum) - (vuint)base * (f.corner * 9);
  const vint right = (vint)(corners << CORNER_BITS) >> (32 - CORNER_BITS);
  const corner_pair pair = {
      .left = (vint)(corners - ((vuint)right << AREA_BITS)) >> (32 - CORNER_BITS), .right = right};
  return pair;
}

// The least and the greatest winding at a pixel's four corners. `above` is the sum of the pixel
// above it.
typedef struct winding_range {
  vint low, high;
} winding_range;

INLINE winding_range corner_range(sum_format f, vuint above, vuint sum) {
  const vint base = nearest_winding(f, area_of(f, sum));
  const corner_pair top = corners_of(f, above, base), bottom = corners_of(f, sum, base);
  const winding_range range = {
      .low = base + vi_min(vi_min(top.left, top.right), vi_min(bottom.left, bottom.right)),
      .high = base + vi_max(vi_max(top.left, top.right), vi_max(bottom.left, bottom.right))};
  return range;
}

// Whether each pixel is a candidate.
INLINE vint may_overlap(sum_format f, bool even_odd, vuint above, vuint sum) {
  const int32_t whole = pixel_area(f), slack = whole >> AREA_SLACK_SHIFT;
  const vint area = area_of(f, sum), base = nearest_winding(f, area), depth = vi_max(base, -base);
  const vint shallow = depth < (even_odd ? 1 << 30 : DEEP_WINDING);
  if (f.overlaps == OVERLAPS_EVERYWHERE)
    return shallow;
  const winding_range range = corner_range(f, above, sum);
  const vint spread = range.high - range.low;
  const vint misfit = (area < range.low * whole - slack) | (area > range.high * whole + slack);
  // A wide spread may be the modulus at work, so corners that look inside do not count then.
  const vint inside = ((range.low > 0) | (range.high < 0)) & (spread < 3) & (depth < 4);
  if (even_odd)
    return misfit | (spread > 1);
  return shallow & (misfit | ((spread > 1) & v_not(inside)));
}

// ---- Step 3

// No two samples share a row or a column of the pixel. With a step of 13 rows from one to the next,
// they lie about as far apart as they can.
enum { SAMPLES = 32, SAMPLE_SPACING = PIXEL_UNITS / SAMPLES, SAMPLE_ROW_STEP = 13 };

// Each sample's winding is a byte, so one addition serves four samples in each lane. A negative
// byte borrows from the next, which the later additions undo.
enum { SAMPLES_IN_WORD = 4, SAMPLE_VECTORS = SAMPLES / SAMPLES_IN_WORD / VECTOR };
#define EACH_BYTE 0x01010101U

// Where the samples of one byte of a vector lie in their pixel: x in 1/256 px, and y in pixels.
// That is off the grid of the lines' ends, so no sample lies just on a line with a round slope.
INLINE vint sample_x(int32_t vector, int32_t byte) {
  return (V_LANES + (byte * SAMPLE_VECTORS + vector) * VECTOR) * SAMPLE_SPACING +
         SAMPLE_SPACING / 2;
}

INLINE vfloat sample_y(int32_t vector, int32_t byte) {
  const vint number = V_LANES + (byte * SAMPLE_VECTORS + vector) * VECTOR;
  return (v_from_int(number * SAMPLE_ROW_STEP & (SAMPLES - 1)) + 0.447f) * (1.0f / SAMPLES);
}

#define FOR_EACH_BIT(bit, bits)                                                                    \
  for (uint32_t left_ = (bits), bit = 0; left_ && ((bit) = lowest_bit(left_), true);               \
       left_ &= left_ - 1)

// What a crossing of the top border adds to a vector of samples. `x` is measured from their pixel's
// left side.
INLINE vuint top_crossing_samples(int32_t vector, int32_t x, int32_t sign) {
  vuint sum = (vuint)vi_splat(0);
  UNROLLED
  for (int32_t byte = 0; byte < SAMPLES_IN_WORD; byte++)
    sum += when(sample_x(vector, byte) >= x, (uint32_t)sign << 8 * byte);
  return sum;
}

// What must be added to a candidate's sum to make its coverage right. The count of its samples
// replaces its area if they or its corners show an overlap. So it does if an overlap is too thin to
// be hit: all samples are inside, or far too few for the area. The bytes are read as distances from
// the mean winding, so that any winding fits.
INLINE uint32_t overlap_correction(const vuint samples[SAMPLE_VECTORS], sum_format f, bool even_odd,
                                   uint32_t above, uint32_t sum) {
  const vuint sums = (vuint)vi_splat((int32_t)sum);
  const int32_t area = V_LANE(area_of(f, sums), 0);
  const int32_t base = V_LANE(nearest_winding(f, vi_splat(area)), 0);
  winding_range range = {vi_splat(base), vi_splat(base)};
  if (f.overlaps == OVERLAPS_BY_CORNERS)
    range = corner_range(f, (vuint)vi_splat((int32_t)above), sums);
  uint32_t inside = 0;
  for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++) {
    const vuint biased = samples[vector] + (uint32_t)(128 - base) * EACH_BYTE;
    UNROLLED
    for (int32_t byte = 0; byte < SAMPLES_IN_WORD; byte++) {
      const vint winding = (vint)(biased >> 8 * byte & 255) + (base - 128);
      inside += bit_count(v_bits((winding & (even_odd ? 1 : -1)) != 0));
      range.low = vi_min(range.low, winding);
      range.high = vi_max(range.high, winding);
    }
  }
  const bool overlaps = v_any((range.high > base + 1) | (range.low < base - 1)) ||
                        (v_any(range.high > base) && v_any(range.low < base));
  const int32_t sample_area = pixel_area(f) / SAMPLES, sampled = (int32_t)inside * sample_area;
  const bool missed = inside == SAMPLES || i_max(area, -area) > sampled + 3 * sample_area;
  return overlaps || missed ? (uint32_t)(sampled - area) : 0;
}
