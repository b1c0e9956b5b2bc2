// Finds and mends a key's overlaps, in the GPU shape. overlap.h explains the three steps.
//
// Each work-item looks for candidates among its own pixels. If any has one, all take part in the
// sampling, which adds into local memory. Left to do that alone, one item would go through every
// line while the rest of its warp waits.
#pragma once

#include "kernels/render/cells_gpu.h"

// Step 2. Returns a bit for each of the item's pixels that is a candidate.
INLINE uint32_t find_candidates(const coverage *cover, sum_format f, bool even_odd) {
  uint32_t candidates = 0;
  FOR_EACH_SLOT(slot)
    candidates |= when(
        may_overlap(f, even_odd, slot ? cover->sums[slot - 1] : cover->above, cover->sums[slot]),
        1U << slot);
  return candidates;
}

// Adds a line to one word of the samples in each of `columns`, at the first row that lies below it.
INLINE void sample_line(__local tile_memory *shared, uint32_t columns, int32_t word, line_list list,
                        uint32_t from, uint32_t to) {
  const edge e = edge_in_tile(list, from, to);
  if (i_min(e.y0, e.y1) == 0 && !list.uncut) {
    const top_crossing crossing = top_crossing_of(from, to);
    FOR_EACH_BIT(column, columns)
      word_add(
          &shared->samples[0][column][word],
          top_crossing_samples(word, crossing.x - (int32_t)column * PIXEL_UNITS, crossing.sign));
  }
  const uint32_t first = (uint32_t)i_clamp(e.x0 >> PIXEL_SHIFT, 0, TILE);
  const uint32_t end = (uint32_t)i_clamp((e.x1 + PIXEL_UNITS - 1) >> PIXEL_SHIFT, 0, TILE);
  const float slope = slope_of(e), y0 = (float)e.y0 * (1.0f / PIXEL_UNITS);
  FOR_EACH_BIT(column, columns & (uint32_t)(((uint64_t)1 << end) - ((uint64_t)1 << first))) {
    UNROLLED
    for (int32_t byte = 0; byte < SAMPLES_IN_WORD; byte++) {
      const int32_t x = (int32_t)column * PIXEL_UNITS + sample_x(word, byte);
      const float y = v_fma((float)(x - e.x0), slope, y0 - sample_y(word, byte));
      if (x >= e.x0 && x < e.x1)
        word_add(&shared->samples[(int32_t)f_clamp(floor(y) + 1, 0, TILE)][column][word],
                 (uint32_t)e.sign << 8 * byte);
    }
  }
}

// Step 3. Neighbouring items take the same line, each for another word of the samples.
INLINE void sample_columns(coverage *cover, uint32_t columns, line_list lines, sum_format f) {
  enum { LINES_AT_ONCE = TILE_ITEMS / SAMPLE_VECTORS };
  const uint32_t item = (uint32_t)get_local_id(0), word = item % SAMPLE_VECTORS;
  FOR_EACH_BIT(column, columns)
    for (uint32_t row = item / SAMPLE_VECTORS; row < TILE; row += LINES_AT_ONCE)
      cover->shared->samples[row][column][word] = row ? 0 : (uint32_t)f.winding * EACH_BYTE;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint32_t address = lines.address;
  for (uint32_t i = item / SAMPLE_VECTORS; i < lines.count; i += LINES_AT_ONCE) {
    address = chain_advance(lines.header, lines.block_shift, address,
                            u_min(i, LINES_AT_ONCE) * LINE_WORDS);
    const uint64_t line = *(GLOBAL const uint64_t *)(lines.pool + address);
    sample_line(cover->shared, columns, (int32_t)word, lines, (uint32_t)line,
                (uint32_t)(line >> 32));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Adds up the item's column of samples as far as each candidate, and corrects that one's sum. The
// loops over slots keep the sums in registers, which an index that varies would not.
INLINE void correct_candidates(coverage *cover, uint32_t candidates, sum_format f, bool even_odd) {
  uint32_t samples[SAMPLE_VECTORS] = {0}, row = 0, found[SLOTS];
  FOR_EACH_SLOT(slot)
    found[slot] = cover->sums[slot];
  FOR_EACH_BIT(candidate, candidates) {
    for (; row <= cover->top + candidate; row++)
      UNROLLED for (int32_t word = 0; word < SAMPLE_VECTORS; word++) samples[word] +=
          cover->shared->samples[row][cover->column][word];
    uint32_t above = cover->above, sum = 0;
    FOR_EACH_SLOT(slot) {
      above = slot + 1 == candidate ? found[slot] : above;
      sum = slot == candidate ? found[slot] : sum;
    }
    const uint32_t correction = overlap_correction(samples, f, even_odd, above, sum);
    FOR_EACH_SLOT(slot)
      cover->sums[slot] += slot == candidate ? correction : 0;
  }
}

// Every item of the work-group calls this together, for the batch's key of number `index`.
INLINE void mend_overlaps(coverage *cover, uint32_t index) {
  __local const tile_key *key = &cover->shared->keys[index];
  const uint32_t candidates = find_candidates(cover, key->format, key->even_odd);
  if (candidates)
    word_or(&cover->shared->candidate_columns[index], 1U << cover->column);
  barrier(CLK_LOCAL_MEM_FENCE); // all have named their columns, and read the last key's samples
  const uint32_t columns = cover->shared->candidate_columns[index];
  if (!columns)
    return;
  sample_columns(cover, columns, key->lines, key->format);
  correct_candidates(cover, candidates, key->format, key->even_odd);
}
