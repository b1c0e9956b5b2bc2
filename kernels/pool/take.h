// How a kernel takes one block from the pool.
#pragma once

#include "kernels/formats/pool.h"
#include "kernels/portable.h"

#define NO_BLOCK 0xffffffffU

// Once the pool has run out, this gives NO_BLOCK and only counts what is missing, so that the host
// knows how much to grow the pool by.
INLINE uint32_t take_block(GLOBAL pool_header *header, uint32_t cohort) {
  GLOBAL block_entry *blocks = block_entries(header);
  const uint32_t entry = word_add(&header->taken, 1);
  if (entry >= header->free_count) {
    word_max(&header->status.missing_blocks, entry + 1 - header->free_count);
    return NO_BLOCK;
  }
  blocks[blocks[entry].free].cohort = cohort;
  return blocks[entry].free;
}
