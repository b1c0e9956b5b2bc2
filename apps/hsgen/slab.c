// Writes the sorting networks for a slab: a block of keys that a team of lanes holds in registers.
#include "slab.h"

static uint32_t lanes_of(const hs_slab *slab) {
  return slab->stream->config.geometry.lanes;
}

hs_slab hs_declare_slab(hs_stream *stream, uint32_t rows) {
  hs_slab slab = {.stream = stream, .rows = rows, .spare = {rows, rows + 1}};
  for (uint32_t i = 0; i < rows; i++)
    slab.row[i] = i;
  HS_ADD(stream, HS_ROWS, .row = rows + 2);
  return slab;
}

static void order_rows(const hs_slab *slab, uint32_t lesser, uint32_t greater) {
  HS_ADD(slab->stream, HS_ORDER, .row = slab->row[lesser], .from = slab->row[greater]);
}

// Batcher's odd-even merge of the two sorted halves of `count` rows that lie `step` apart.
static void merge_odd_even(const hs_slab *slab, uint32_t first, uint32_t count, uint32_t step) {
  if (count == 2) {
    order_rows(slab, first, first + step);
    return;
  }
  merge_odd_even(slab, first, count / 2, 2 * step);
  merge_odd_even(slab, first + step, count / 2, 2 * step);
  for (uint32_t i = 1; i + 1 < count; i += 2)
    order_rows(slab, first + i * step, first + (i + 1) * step);
}

void hs_sort_lanes(const hs_slab *slab) {
  for (uint32_t count = 2; count <= slab->rows; count *= 2)
    for (uint32_t first = 0; first < slab->rows; first += count)
      merge_odd_even(slab, first, count, 1);
}

void hs_flip_rows(const hs_slab *slab) {
  for (uint32_t i = 0; i < slab->rows / 2; i++)
    order_rows(slab, i, slab->rows - 1 - i);
}

void hs_halve_rows(const hs_slab *slab, uint32_t run) {
  for (uint32_t distance = run / 2; distance; distance /= 2)
    for (uint32_t i = 0; i < slab->rows; i++)
      if (!(i & distance))
        order_rows(slab, i, i + distance);
}

// Each key is compared with the one in the mirrored row of lane ^ mask. Lanes with `bit` keep the
// greater.
static void flip_lanes(const hs_slab *slab, uint32_t mask, uint32_t bit) {
  const uint32_t sides = slab->rows > 1 ? 2 : 1;
  for (uint32_t i = 0; i < slab->rows / sides; i++) {
    const uint32_t pair[2] = {slab->row[i], slab->row[slab->rows - 1 - i]};
    for (uint32_t side = 0; side < sides; side++)
      HS_ADD(slab->stream, HS_SHUFFLE, .row = slab->spare[side], .from = pair[!side], .mask = mask);
    for (uint32_t side = 0; side < sides; side++)
      HS_ADD(slab->stream, HS_KEEP, .row = pair[side], .from = slab->spare[side], .mask = bit);
  }
}

// Each key is compared with the one in the same row of lane ^ bit.
static void halve_lanes(const hs_slab *slab, uint32_t bit) {
  for (uint32_t i = 0; i < slab->rows; i++) {
    HS_ADD(slab->stream, HS_SHUFFLE, .row = slab->spare[0], .from = slab->row[i], .mask = bit);
    HS_ADD(slab->stream, HS_KEEP, .row = slab->row[i], .from = slab->spare[0], .mask = bit);
  }
}

// Transposes each square of `side` rows and lanes, one bit of the numbers at a time. Where a lane's
// run was several squares tall, its pieces are then renamed to follow each other.
static void transpose(hs_slab *slab, uint32_t side) {
  const uint32_t moving = slab->spare[0];
  for (uint32_t bit = 1; bit < side; bit *= 2) {
    for (uint32_t i = 0; i < slab->rows; i++) {
      if (i & bit)
        continue;
      const uint32_t low = slab->row[i], high = slab->row[i + bit];
      HS_ADD(slab->stream, HS_BLEND, .row = moving, .from = high, .upper = low, .mask = bit);
      HS_ADD(slab->stream, HS_SHUFFLE, .row = moving, .from = moving, .mask = bit);
      HS_ADD(slab->stream, HS_BLEND, .row = low, .from = low, .upper = moving, .mask = bit);
      HS_ADD(slab->stream, HS_BLEND, .row = high, .from = moving, .upper = high, .mask = bit);
    }
  }
  const hs_slab before = *slab;
  for (uint32_t i = 0; i < slab->rows; i++)
    slab->row[i % side * (slab->rows / side) + i / side] = before.row[i];
}

// Runs grow down the lanes, where most comparisons need no shuffle. Lanes pair up by the bits of
// their numbers from `side` upwards and then by the lower ones: in that order, transposing squares
// is all that it takes to reach linear order.
void hs_sort_slab(hs_slab *slab) {
  const uint32_t lanes = lanes_of(slab);
  const uint32_t side = slab->rows < lanes ? slab->rows : lanes;
  uint32_t bits[6];    // by which each level pairs the lanes, of which there are at most 2^6
  uint32_t merged = 0; // all of those bits so far
  hs_sort_lanes(slab);
  for (uint32_t level = 0; merged != lanes - 1; level++) {
    bits[level] = side << level < lanes ? side << level : (side << level) / lanes;
    merged |= bits[level];
    flip_lanes(slab, merged, bits[level]);
    for (uint32_t lower = level; lower--;)
      halve_lanes(slab, bits[lower]);
    hs_halve_rows(slab, slab->rows);
  }
  transpose(slab, side);
}

void hs_clean_slab(const hs_slab *slab) {
  hs_halve_rows(slab, slab->rows);
  for (uint32_t bit = lanes_of(slab) / 2; bit; bit /= 2)
    halve_lanes(slab, bit);
}
