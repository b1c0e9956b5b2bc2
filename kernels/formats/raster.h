// A raster is a shape cut into tiles: keys that say where it is, and lines for its edge tiles.
//
// Coordinates are whole numbers of 1/256 px. A line is two words, from and to, each y << 16 | x
// within its tile. A tile owns its right and bottom borders, so a coordinate is 0 only where the
// line crosses the left or the top border.
//
// Winding rises by one when a walk to the right crosses a line that goes up, and when a walk down
// crosses a line that goes right. A key holds the winding at its tile's top left corner; the lines
// that touch the top border carry it along that border, and all lines carry it down from there.
#pragma once

#include "kernels/formats/types.h"

enum { PIXEL_SHIFT = 8, PIXEL_UNITS = 1 << PIXEL_SHIFT, LINE_WORDS = 2, KEY_WORDS = 4 };

//   32      31         26         13         0
//   +-------+----------+----------+----------+
//   | crisp | rule     | tile row | tile     |
//   |       |          |          | column   |
//   +-------+----------+----------+----------+
//
// Rule 0 is non-zero, and 31 is even-odd. Rule 30 is for a convex shape, which cannot overlap
// itself. Those from 1 to 29 are for strokes thinner than a pixel, of which one pass covers at most
// 1 - rule / 32 of any pixel. Where the areas add up to more, the stroke probably overlaps itself,
// and the excess counts for less.
enum { KEY_AXIS_BITS = 13, KEY_RULE_SHIFT = 26, KEY_RULES = 32, THINNEST_RULE = 29 };
#define KEY_CONVEX (30U << KEY_RULE_SHIFT)
#define KEY_EVEN_ODD (31U << KEY_RULE_SHIFT)
#define KEY_CRISP 0x80000000U
#define KEY_FLAGS (KEY_EVEN_ODD | KEY_CRISP)

INLINE uint32_t key_rule(uint32_t flags) {
  return flags >> KEY_RULE_SHIFT & (KEY_RULES - 1);
}

INLINE bool is_thin_stroke(uint32_t flags) {
  return key_rule(flags) - 1 < THINNEST_RULE;
}

INLINE bool is_even_odd(uint32_t flags) {
  return (flags & KEY_EVEN_ODD) == KEY_EVEN_ODD;
}

// An edge key has lines. A span key has none, and covers `lines` whole tiles of a row.
typedef struct raster_key {
  uint32_t tile;
  int32_t winding;
  uint32_t lines; // their address
  uint32_t line_count;
} raster_key;

// In `line_count`: `lines` leads to the cells that the lines add up to. That record holds its own
// length, the rows that each column of vectors uses, and a word for each cell that is not 0:
//
//   32                                 10         0
//   +----------------------------------+----------+
//   | the change in coverage from the  | pixel of |
//   | pixel above                      | the tile |
//   +----------------------------------+----------+
#define KEY_HAS_CELLS 0x80000000U
enum { CELL_INDEX_BITS = 10 };

FORMAT_ASSERT(keys_fill_blocks, sizeof(raster_key) == sizeof(uint32_t[KEY_WORDS]));

INLINE int32_t key_column(raster_key key) {
  return (int32_t)(key.tile & ((1U << KEY_AXIS_BITS) - 1));
}

INLINE int32_t key_row(raster_key key) {
  return (int32_t)(key.tile >> KEY_AXIS_BITS & ((1U << KEY_AXIS_BITS) - 1));
}

INLINE int32_t key_length(raster_key key) {
  return key.line_count ? 1 : (int32_t)key.lines;
}

// An entry of the table of rasters. The CPU shape writes the keys in order of rows.
typedef struct raster_head {
  uint32_t keys, key_count;
} raster_head;

typedef struct tile_box {
  uint16_t x0, y0, x1, y1;
} tile_box;

// A command's flags are these, the KEY_FLAGS, and for a stroke its skr_cap and skr_join.
// Two flags follow browsers. A hinted raster has its level lines on quarters of a pixel, and a
// straightened one strokes nearly straight cubics as lines.
//
// An uncut raster is for a small shape that shows many times, such as a glyph. It is one key with
// all the lines, measured from the corner of the box, and can be placed at any 1/256 px.
enum {
  RASTER_STROKE = 1 << 4,
  RASTER_HINTED = 1 << 5,
  RASTER_STRAIGHTENED = 1 << 6,
  RASTER_UNCUT = 1 << 7,
  RASTER_CAP_SHIFT = 0,
  RASTER_JOIN_SHIFT = 2
};
enum { CAP_BUTT, CAP_ROUND, CAP_SQUARE };
enum { JOIN_MITER, JOIN_ROUND, JOIN_BEVEL, JOIN_MITER_CLIP };

// Curves and joins are followed within 0.1 px on either side. So far, in pixels, may a raster reach
// beyond the true shape.
#define RASTER_MARGIN 0.1875

typedef struct raster_command {
  uint32_t path, page_count; // a slot of the table of paths
  uint32_t raster;           // the slot to fill
  uint32_t flags;
  float a, b, c, d; // the linear part of the transform from the path to 1/256 px
  int32_t x, y;     // its translation, apart so that a shift by whole pixels rounds nothing anew
  float pixel;      // the shortest length on the path that can become a pixel
  float radius, miter_limit;
  uint32_t dashes; // 0, or one more than the index of its table among the dashes
  tile_box box;    // not empty; the rest is culled
} raster_command;

typedef struct rasters_params {
  uint32_t block_shift, cohort;
  uint32_t first, count; // of the commands
  uint32_t work_limit;   // the CPU shape gives up once the status has counted more
  uint32_t grain;        // commands per task in the CPU shape, and lanes per page in the other
  // The CPU shape: each worker's share of the scratch buffers.
  uint32_t grid_cells, piece_room;
  // The GPU shape: the sizes of the batch, and of the buffer of flattened lines.
  uint32_t pages, sections, line_room;
} rasters_params;

// In the GPU shape, the sums over the batch's earlier commands.
typedef struct raster_start {
  uint32_t page, section, cell;
} raster_start;

enum { START_WORDS = sizeof(raster_start) / sizeof(uint32_t) };

// A raster's cells are its box and one more column, for all that lies to the left of it.
INLINE uint32_t cell_columns(tile_box box) {
  return (uint32_t)(box.x1 - box.x0) + 1;
}

enum { WORKER_UNIT_WORDS = 1 << 15 };

// The words that a CPU worker needs: of the buffer that stays zero, and of the other.
INLINE uint32_t worker_grid_words(rasters_params params) {
  return 2 * params.grid_cells + params.grid_cells / 32;
}

INLINE uint32_t worker_scratch_words(rasters_params params) {
  return params.grid_cells + 3 * params.piece_room + WORKER_UNIT_WORDS;
}

// A line in 1/256 px, as kernels/rasters/units.h measures them.
typedef struct flat_line {
  int32_t x0, y0, x1, y1;
} flat_line;

// The GPU shape's scratch. A flattened line is still in its path's coordinates.
typedef struct path_line {
  float x0, y0, x1, y1;
} __attribute__((aligned(16))) path_line;

typedef struct raster_cell {
  uint32_t lines; // their number, and later where the next one goes
  uint32_t winding_change;
} __attribute__((aligned(8))) raster_cell;

typedef struct raster_sizes {
  uint32_t keys, lines;
} raster_sizes;

// Flattened lines come in chunks. A word for each holds its command and its number of lines.
enum { LINE_CHUNK = 8, CHUNK_COUNT_BITS = 4 };

// The lanes of a work-group that cuts lines.
enum { CUT_GROUP = 64 };

INLINE uint32_t chunk_word(uint32_t command, uint32_t lines) {
  return command << CHUNK_COUNT_BITS | lines;
}

// A row of a raster's cells is cut into sections, each for a lane. They are at least this wide, and
// at most this many, since each lane first adds up the winding of all cells to its left.
enum { MIN_SECTION_COLUMNS = 16, MAX_ROW_SECTIONS = 16 };

INLINE uint32_t sections_in_row(tile_box box) {
  const uint32_t sections =
      ((uint32_t)(box.x1 - box.x0) + MIN_SECTION_COLUMNS - 1) / MIN_SECTION_COLUMNS;
  return sections < MAX_ROW_SECTIONS ? sections : MAX_ROW_SECTIONS;
}
