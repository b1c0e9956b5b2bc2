// The parameters of the kernels that copy, transpose and summarise plain matrices.
#pragma once

#include "kernels/formats/types.h"

// Where a batch of matrices lies in its buffer, in elements. A negative stride turns them upside
// down.
typedef struct matrix_layout {
  int64_t offset, stride, matrix_size;
} matrix_layout;

typedef struct transpose_params {
  matrix_layout from, to;
  uint32_t width, height; // of `from`
  uint32_t element_size;
  uint32_t tile_width, tile_height; // a task moves one tile
  uint32_t columns, rows;           // of tiles in a matrix
  uint32_t tasks;
} transpose_params;

// On a GPU a tile has this many elements, and is either square or this thin.
enum { GPU_TILE_ELEMENTS = 1024, GPU_TILE_SIDE = 32, THIN_TILE_SIDE = 8 };

// The work-items that share a tile, for each of the config's lanes.
enum { TRANSPOSE_ITEMS_PER_LANE = 4 };

// Copies rows of words.
typedef struct copy_params {
  matrix_layout from, to;
  uint32_t width;
  uint32_t pieces; // to a row; a task copies one
  uint32_t tasks;
} copy_params;

// The words in a piece.
enum { CPU_COPY_WORDS = 16384, GPU_COPY_WORDS = 4 };

// MINMAX_ALPHA is the top byte of each word.
enum { MINMAX_FLOATS, MINMAX_BYTES, MINMAX_ALPHA };

typedef struct minmax_params {
  matrix_layout from;
  uint32_t element; // MINMAX_*
  uint32_t width, height;
  uint32_t least, greatest, stride; // the two planes of floats that are written, in words
  uint32_t pieces;                  // to a row of blocks; a task does one
  uint32_t tasks;
} minmax_params;

// The blocks in a piece.
enum { CPU_MINMAX_BLOCKS = 2048, GPU_MINMAX_BLOCKS = 1 };
