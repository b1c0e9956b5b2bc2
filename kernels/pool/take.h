// How a kernel takes one block from the pool.
#pragma once

#include "kernels/formats/pool.h"
#include "kernels/portable.h"

#define NO_BLOCK 0xffffffffU

// Once the pool has run out, this only counts what is missing.
INLINE uint32_t take_block(GLOBAL pool_books *books, uint32_t cohort) {
  GLOBAL block_entry *blocks = block_entries(books);
  const uint32_t entry = word_add(&books->taken, 1);
  if (entry >= books->free_count) {
    word_max(&books->status.missing_blocks, entry + 1 - books->free_count);
    return NO_BLOCK;
  }
  blocks[blocks[entry].free].cohort = cohort;
  return blocks[entry].free;
}
