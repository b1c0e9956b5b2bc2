// The stages' tests run one stage at a time, read its output back, and check it against the format.
#pragma once

#include "support/device.h"
#include "support/region.h"

#include "draw/commands.h"
#include "kernels/formats/path.h"
#include "stages/stages.h"

#include <stdlib.h>

int run_path_tests(void);
int run_raster_tests(void);
int run_heap_tests(void);
int run_place_tests(void);

// The stages of a new context, whose pool has blocks of 2 to this power words.
skr_stages *open_stages(uint32_t block_shift);
void close_stages(skr_stages *stages);

// The first `size` bytes of a buffer. Free them.
void *read_buffer(skr_stages *stages, const skr_buffer *buffer, size_t size);

// A copy of the pool.
typedef struct pool_copy {
  uint32_t *words;
  pool_header *header;
  uint32_t block_shift, block_count;
} pool_copy;

pool_copy copy_pool(skr_stages *stages);
void free_pool_copy(pool_copy *copy);

// The `words` at `*address`, which must lie in one block. Moves the address along the chain.
const uint32_t *take_words(const pool_copy *copy, uint32_t *address, uint32_t words);

// A figure in pixels, to be filled within a box of tiles.
typedef struct filling {
  figure fig;
  tile_box box;
  bool even_odd;
} filling;

// Makes raster i of filling i, with as many replays as that takes. Free the table that it returns.
raster_head *make_rasters(skr_stages *stages, const filling *fillings, size_t count);
