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

// An edge is always compared with this many rows of samples. Most need no more, and a loop that
// ends after one row or two would be mispredicted.
enum { ROWS_AT_ONCE = 2 };

// The samples of one column of a work-item's pixels, from its first candidate to its last. While
// lines are added, each row holds the change from the row above.
typedef struct sampled_column {
  uint32_t candidates; // a bit for each row
  vuint rows[CONFIG_ITEM_ROWS + ROWS_AT_ONCE + 1][SAMPLE_VECTORS];
} sampled_column;

// A work-item's columns. Only those in `used` are set up.
enum { ITEM_COLUMNS = SHAPE_CPU ? TILE : 1 };

typedef struct sampled_pixels {
  int32_t x, y; // of the first pixel, within the tile
  uint32_t used;
  sampled_column columns[ITEM_COLUMNS];
} sampled_pixels;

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

// `x` is measured from the column's left side.
INLINE void sample_top_crossing(sampled_column *column, int32_t x, int32_t sign) {
  for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++) {
    UNROLLED
    for (int32_t byte = 0; byte < SAMPLES_IN_WORD; byte++)
      column->rows[lowest_bit(column->candidates)][vector] +=
          when(sample_x(vector, byte) >= x, (uint32_t)sign << 8 * byte);
  }
}

// The edge is measured from the top left corner of the column's first pixel. In the rows that it
// passes through, each sample is compared with it. Below them, all that it spans lie below it.
INLINE void sample_edge(sampled_column *column, edge e, float slope) {
  const float y0 = (float)e.y0 * (1.0f / PIXEL_UNITS);
  const float left_y = y0 + (float)i_max(-e.x0, 0) * slope;
  const float right_y = y0 + (float)(i_min(PIXEL_UNITS, e.x1) - e.x0) * slope;
  const int32_t end = (int32_t)highest_bit(column->candidates) + 1;
  const int32_t first =
      i_clamp((int32_t)f_min(left_y, right_y), (int32_t)lowest_bit(column->candidates), end);
  const int32_t after =
      i_max(i_min((int32_t)(f_max(left_y, right_y) + 1), end), first + ROWS_AT_ONCE);
  for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++) {
    vfloat rows[SAMPLES_IN_WORD]; // a sample is below the edge in the rows that come after this
    vint signs[SAMPLES_IN_WORD];
    vuint spanned = (vuint)vi_splat(0), added = spanned;
    UNROLLED
    for (int32_t byte = 0; byte < SAMPLES_IN_WORD; byte++) {
      const vint x = sample_x(vector, byte);
      rows[byte] = v_fma(v_from_int(x) - (float)e.x0, v_splat(slope), y0 - sample_y(vector, byte));
      signs[byte] = (vint)when((x >= e.x0) & (x < e.x1), (uint32_t)e.sign << 8 * byte);
      spanned += (vuint)signs[byte];
    }
    for (int32_t row = first; row < after; row++) {
      vuint below = (vuint)vi_splat(0);
      UNROLLED
      for (int32_t byte = 0; byte < SAMPLES_IN_WORD; byte++)
        below += (vuint)vi_select(rows[byte] < (float)row, signs[byte], vi_splat(0));
      column->rows[row][vector] += below - added;
      added = below;
    }
    column->rows[after][vector] += spanned - added;
  }
}

#define FOR_EACH_BIT(bit, bits)                                                                    \
  for (uint32_t left_ = (bits), bit = 0; left_ && ((bit) = lowest_bit(left_), true);               \
       left_ &= left_ - 1)

// A bit for each of the work-item's columns that lies wholly left of `x`, a place in the tile.
INLINE vuint columns_left_of(const sampled_pixels *pixels, vint x) {
  const vint count = vi_clamp((x >> PIXEL_SHIFT) - pixels->x, 0, ITEM_COLUMNS);
  return ~when(count == 0, ~0U) & (vuint)vi_splat(-1) >> (vuint)(-count & 31);
}

INLINE void sample_top_crossings(sampled_pixels *pixels, GLOBAL const uint32_t *lines,
                                 uint32_t lanes) {
  for (; lanes; lanes &= lanes - 1) {
    GLOBAL const uint32_t *line = lines + LINE_WORDS * lowest_bit(lanes);
    const top_crossing crossing = top_crossing_of(line[0], line[1]);
    FOR_EACH_BIT(column, pixels->used)
      sample_top_crossing(&pixels->columns[column],
                          crossing.x - (pixels->x + (int32_t)column) * PIXEL_UNITS, crossing.sign);
  }
}

// Lists the pairs of a line and a column in use that it crosses, a vector of lines at a time, and
// samples them in a loop of its own. That keeps the branches predictable.
INLINE void sample_lines(sampled_pixels *pixels, line_list list, line_run run) {
  enum { BATCH = SHAPE_CPU ? 128 : 8 };
  int32_t
      pairs[BATCH + (ITEM_COLUMNS + 1) * VECTOR]; // the line's index times TILE, plus the column
  for (uint32_t i = 0; i < run.count;) {
    uint32_t count = 0;
    for (; i < run.count && count < BATCH; i += VECTOR) {
      GLOBAL const uint32_t *lines = run.words + LINE_WORDS * i;
      const vint wanted = V_LANES < (int32_t)(run.count - i);
      const vint from = v_even_words(lines), to = v_odd_words(lines);
      sample_top_crossings(pixels, lines, v_bits(wanted & (vi_min(from, to) >> 16 == 0)));
      const vint x0 = vi_min(from & 0xffff, to & 0xffff) + list.x;
      const vint x1 = vi_max(from & 0xffff, to & 0xffff) + list.x;
      vuint crossed = columns_left_of(pixels, x1 + (PIXEL_UNITS - 1)) &
                      ~columns_left_of(pixels, x0) & when(wanted & (x0 < x1), pixels->used);
      for (uint32_t lanes; (lanes = v_bits(crossed != 0)) != 0; crossed &= crossed - 1) {
        const vint pair = (V_LANES + (int32_t)i) * TILE + v_lowest_bit(crossed);
        *(vint *)(pairs + count) = vi_permute(pair, v_packing(lanes));
        count += bit_count(lanes);
      }
    }
    for (uint32_t j = 0; j < count; j++) {
      const int32_t column = pairs[j] & (TILE - 1);
      const edge e = edge_at(list, run.words, (uint32_t)pairs[j] / TILE);
      const int32_t left = (pixels->x + column) * PIXEL_UNITS, top = pixels->y * PIXEL_UNITS;
      const edge moved = {e.x0 - left, e.y0 - top, e.x1 - left, e.y1 - top, e.sign};
      sample_edge(&pixels->columns[column], moved, slope_of(e));
    }
  }
}

// Finds the winding at the samples of all candidates. `winding` is that at the tile's corner.
INLINE void sample_candidates(sampled_pixels *pixels, line_list list, int32_t winding) {
  FOR_EACH_BIT(index, pixels->used) {
    sampled_column *column = &pixels->columns[index];
    const uint32_t first = lowest_bit(column->candidates);
    for (uint32_t row = first; row <= highest_bit(column->candidates) + 1 + ROWS_AT_ONCE; row++)
      for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++)
        column->rows[row][vector] =
            (vuint)vi_splat(row == first ? (int32_t)((uint32_t)winding * EACH_BYTE) : 0);
  }
  for (line_list rest = list; rest.count;)
    sample_lines(pixels, list, take_line_run(&rest));
  FOR_EACH_BIT(index, pixels->used) {
    sampled_column *column = &pixels->columns[index];
    for (uint32_t row = lowest_bit(column->candidates); row < highest_bit(column->candidates);
         row++)
      for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++)
        column->rows[row + 1][vector] += column->rows[row][vector];
  }
}

// What must be added to a candidate's sum to make its coverage right. The count of its samples
// replaces its area if they or its corners show an overlap. So it does if an overlap is too thin to
// be hit: all samples are inside, or far too few for the area. The bytes are read as distances from
// the mean winding, so that any winding fits.
INLINE uint32_t overlap_correction(const sampled_column *column, uint32_t row, sum_format f,
                                   bool even_odd, uint32_t above, uint32_t sum) {
  const vuint sums = (vuint)vi_splat((int32_t)sum);
  const int32_t area = V_LANE(area_of(f, sums), 0);
  const int32_t base = V_LANE(nearest_winding(f, vi_splat(area)), 0);
  winding_range range = {vi_splat(base), vi_splat(base)};
  if (f.overlaps == OVERLAPS_BY_CORNERS)
    range = corner_range(f, (vuint)vi_splat((int32_t)above), sums);
  uint32_t inside = 0;
  for (int32_t vector = 0; vector < SAMPLE_VECTORS; vector++) {
    const vuint biased = column->rows[row][vector] + (uint32_t)(128 - base) * EACH_BYTE;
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
