// Clusters the pixels that differ into a few boxes, which a report can mark and step through.
//
// The picture is cut into square cells, and cells with differences that touch, even at a corner,
// make one region. While there are too many regions, the cells are doubled in size.
#include "compare/verdicts.h"

#include "base/affine.h"
#include "base/memory.h"

#include <string.h>

// Joins the letters of a word and the words of a line, but not the lines of a spacious table.
enum { FIRST_CELL_SIDE = 8 };

typedef struct cell {
  uint32_t x0, y0, x1, y1; // around its pixels that differ; x1 is 0 if there are none
  bool reached;
} cell;

typedef struct cell_place {
  uint32_t column, row;
} cell_place;

typedef struct cell_grid {
  cell *cells;
  cell_place *stack; // with room for every cell
  uint32_t columns, rows;
} cell_grid;

static cell *cell_at(const cell_grid *grid, size_t column, size_t row) {
  return &grid->cells[row * grid->columns + column];
}

static void widen(cell *to, cell more) {
  if (!to->x1)
    *to = (cell){.x0 = more.x0, .y0 = more.y0, .x1 = more.x1, .y1 = more.y1};
  else if (more.x1)
    *to = (cell){.x0 = SKR_MIN(to->x0, more.x0),
                 .y0 = SKR_MIN(to->y0, more.y0),
                 .x1 = SKR_MAX(to->x1, more.x1),
                 .y1 = SKR_MAX(to->y1, more.y1)};
}

static void fill_cells(const cell_grid *grid, const skr_verdicts *verdicts) {
  for (uint32_t y = 0; y < verdicts->height; y++) {
    const uint8_t *row = skr_verdict_row(verdicts, y);
    const uint8_t *first = memchr(row, SKR_VERDICT_DIFFERENT, verdicts->width);
    cell *cells = grid->cells + (size_t)(y / FIRST_CELL_SIDE) * grid->columns;
    for (uint32_t x = first ? (uint32_t)(first - row) : verdicts->width; x < verdicts->width; x++)
      if (row[x] == SKR_VERDICT_DIFFERENT)
        widen(&cells[x / FIRST_CELL_SIDE], (cell){.x0 = x, .y0 = y, .x1 = x + 1, .y1 = y + 1});
  }
}

// Joins each two by two cells. It works in place, since no cell moves to a later index.
static void double_cells(cell_grid *grid) {
  const uint32_t columns = (grid->columns + 1) / 2;
  for (size_t y = 0; y < grid->rows; y++)
    for (size_t x = 0; x < grid->columns; x++) {
      const cell moved = grid->cells[y * grid->columns + x];
      grid->cells[y * grid->columns + x] = (cell){0};
      widen(&grid->cells[y / 2 * columns + x / 2], moved);
    }
  grid->columns = columns;
  grid->rows = (grid->rows + 1) / 2;
}

// A flood fill from one cell. Returns the box of all that it reaches.
static skr_rect flood(const cell_grid *grid, cell_place start) {
  cell box = {0};
  size_t count = 0;
  grid->stack[count++] = start;
  cell_at(grid, start.column, start.row)->reached = true;
  while (count) {
    const uint32_t column = grid->stack[--count].column, row = grid->stack[count].row;
    widen(&box, *cell_at(grid, column, row));
    for (uint32_t y = row - (row > 0); y <= row + 1 && y < grid->rows; y++)
      for (uint32_t x = column - (column > 0); x <= column + 1 && x < grid->columns; x++) {
        cell *next = cell_at(grid, x, y);
        if (next->x1 && !next->reached) {
          next->reached = true;
          grid->stack[count++] = (cell_place){x, y};
        }
      }
  }
  return (skr_rect){box.x0, box.y0, box.x1, box.y1};
}

// Returns false if there are too many.
static bool collect_regions(const cell_grid *grid, skr_comparison *result) {
  result->region_count = 0;
  for (uint32_t y = 0; y < grid->rows; y++)
    for (uint32_t x = 0; x < grid->columns; x++) {
      if (!cell_at(grid, x, y)->x1 || cell_at(grid, x, y)->reached)
        continue;
      if (result->region_count == SKR_MAX_REGIONS)
        return false;
      result->regions[result->region_count++] = flood(grid, (cell_place){x, y});
    }
  return true;
}

skr_status skr_find_regions(skr_env *env, const skr_verdicts *verdicts, skr_comparison *result) {
  cell_grid grid = {.columns = (verdicts->width - 1) / FIRST_CELL_SIDE + 1,
                    .rows = (verdicts->height - 1) / FIRST_CELL_SIDE + 1};
  const size_t count = (size_t)grid.columns * grid.rows;
  grid.cells = skr_alloc_zeroed(env, count, sizeof *grid.cells);
  grid.stack = grid.cells ? skr_alloc(env, count, sizeof *grid.stack) : NULL;
  if (!grid.stack) {
    skr_free(grid.cells);
    return skr_memory_failure(env);
  }
  fill_cells(&grid, verdicts);
  while (!collect_regions(&grid, result))
    double_cells(&grid);
  for (uint32_t i = 0; i < result->region_count; i++)
    result->box = i ? skr_rect_union(result->box, result->regions[i]) : result->regions[i];
  skr_free(grid.cells);
  skr_free(grid.stack);
  return SKR_OK;
}
