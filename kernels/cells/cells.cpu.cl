// Cells: does the larger half of rendering's work ahead of time, for rasters that are kept.
//
// In:   raster commands whose rasters have been made.
// Out:  in each edge key, in place of its lines, the cells that they add up to.
// Work: a few commands per task. A GPU hides this work behind its loads, and keeps the lines.
// Overflow: a key that finds no room, or has a cell too large, keeps its lines and draws the same.
#include "kernels/pool/take.h"
#include "kernels/render/cover_cpu.h"

// A vector that is stored whole may reach beyond the last cell.
enum { MAX_RECORD_WORDS = CELLS_HEAD_WORDS + TILE * TILE + VECTOR };

// Moves the cells into a record, with the top border's coverage as a part of the first row. Returns
// its words, or 0 if a cell does not fit.
INLINE uint32_t take_cells(coverage *cover, sum_format f, GLOBAL uint32_t *record) {
  uint32_t words = CELLS_HEAD_WORDS;
  vint lost = vi_splat(0);
  for (uint32_t column = 0; column < ROW_SLOTS; column++) {
    const vuint crossings = cover->tops[column] - uniform_sum(f, f.winding);
    const uint32_t rows = cover->rows[column] | v_any(crossings != 0);
    CELLS(cover, 0, column) += crossings;
    record[1 + column] = rows;
    for (uint32_t row = first_row_of(rows); row < end_row_of(rows); row++) {
      const vuint values = (vuint)area_of(f, CELLS(cover, row, column));
      const vint cells =
          (vint)(values << CELL_INDEX_BITS) | (V_LANES + (int32_t)(row * TILE + column * VECTOR));
      const uint32_t used = v_bits(values != 0);
      CELLS(cover, row, column) = (vuint)vi_splat(0);
      lost |= cells >> CELL_INDEX_BITS != (vint)values;
      V_INTS(record + words) = vi_permute(cells, v_packing(used));
      words += bit_count(used);
    }
  }
  record[0] = words;
  return v_any(lost) ? 0 : words;
}

// Where a worker's next record goes. A record lies within one block.
typedef struct record_space {
  uint32_t address, room;
} record_space;

INLINE bool find_room(record_space *s, GLOBAL pool_header *header, rasters_params params) {
  if (s->room < MAX_RECORD_WORDS) {
    const uint32_t block = take_block(header, params.cohort);
    if (block == NO_BLOCK)
      return false;
    s->address = block << params.block_shift;
    s->room = 1U << params.block_shift;
  }
  return s->room >= MAX_RECORD_WORDS;
}

// Returns false once there is no more room.
INLINE bool keep_cells(coverage *cover, record_space *s, GLOBAL pool_header *header,
                       GLOBAL uint32_t *pool, rasters_params params, raster_head head) {
  for (uint32_t i = 0, address = head.keys; i < head.key_count; i++) {
    GLOBAL raster_key *key = (GLOBAL raster_key *)(pool + address);
    address = chain_advance(header, params.block_shift, address, KEY_WORDS);
    if (!key->line_count)
      continue;
    if (!find_room(s, header, params))
      return false;
    const sum_format f = sum_format_of(*key, WHOLE_PIXEL);
    cover_key(cover, lines_of(*key, pool, header, params.block_shift), f, is_even_odd(key->tile));
    const uint32_t words = take_cells(cover, f, pool + s->address);
    if (words) {
      key->lines = s->address;
      key->line_count |= KEY_HAS_CELLS;
    }
    s->address += words;
    s->room -= words;
  }
  return true;
}

KERNEL(cells_keep, rasters_params, GLOBAL pool_header *header, GLOBAL uint32_t *pool,
       GLOBAL const raster_head *rasters, GLOBAL const raster_command *commands) {
  coverage cover;
  coverage_init(&cover);
  record_space s = {0, 0};
  FOR_EACH_TASK(task, (params.count + params.grain - 1) / params.grain) {
    const uint32_t end = u_min((task + 1) * params.grain, params.count);
    for (uint32_t i = task * params.grain; i < end; i++)
      if (!keep_cells(&cover, &s, header, pool, params, rasters[commands[i].raster]))
        return;
  }
}
