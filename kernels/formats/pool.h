// The block pool: one buffer of 32-bit words in blocks of equal size, and a header that tracks
// them.
//
// An address is the index of a word. Paths and rasters are runs of words that go on from a block's
// end to the start of its `next`. Each block belongs to a cohort, which is all that one upload or
// one batch of rasters made, so that small things share blocks.
#pragma once

#include "kernels/formats/types.h"

// What a frame reports. Counts go on past a buffer's end, so that one replay is enough.
typedef struct frame_status {
  uint32_t missing_blocks; // the most that any batch lacked
  uint32_t wanted_lines;   // the flattened lines of the largest batch that lacked room for them
  uint32_t wanted_keys;    // likewise, the placed keys of a pass
  uint32_t work;           // done or foreseen, in the units of kernels/formats/work.h
  uint32_t stamp;          // set by the render kernel, to show that it ran
} frame_status;

// The header is this, and then a block_entry for each block.
typedef struct pool_header {
  uint32_t taken; // the free list's entries from this one up to `free_count` are left
  uint32_t batch_start, batch_words, batch_lines; // the batch of rasters in hand, in the GPU shape
  uint32_t placed_keys;                           // of the pass in hand
  uint32_t free_count;
  frame_status status;
} pool_header;

typedef struct block_entry {
  uint32_t next, cohort;
  uint32_t free; // not about this block: the entry of the free list that has this index
} block_entry;

// The cohort of free blocks, and of rasters that last for one pass.
enum { NO_COHORT = 0 };

// So many words after the last block may be read, by a vector that starts inside it.
enum { POOL_SLACK_WORDS = 32 };

INLINE GLOBAL block_entry *block_entries(GLOBAL const pool_header *header) {
  return (GLOBAL block_entry *)(header + 1);
}

// The words from `address` to the end of its block.
INLINE uint32_t block_room(uint32_t address, uint32_t block_shift) {
  return (~address & ((1U << block_shift) - 1)) + 1;
}

// The address that lies `words` further along a chain.
INLINE uint32_t chain_advance(GLOBAL const pool_header *header, uint32_t block_shift,
                              uint32_t address, uint32_t words) {
  while (words >= block_room(address, block_shift)) {
    words -= block_room(address, block_shift);
    address = block_entries(header)[address >> block_shift].next << block_shift;
  }
  return address + words;
}

// A batch may take a stretch of the free list, from entry `start`, as one chain. Any word of that
// is found without a walk.
INLINE uint32_t stretch_address(GLOBAL const pool_header *header, uint32_t block_shift,
                                uint32_t start, uint32_t offset) {
  const uint32_t block = block_entries(header)[start + (offset >> block_shift)].free;
  return block << block_shift | (offset & ((1U << block_shift) - 1));
}

// Gives the block of one entry of a stretch to a cohort, and links it to that of the next entry.
INLINE void stretch_claim(GLOBAL pool_header *header, uint32_t entry, bool last, uint32_t cohort) {
  GLOBAL block_entry *blocks = block_entries(header);
  blocks[blocks[entry].free].cohort = cohort;
  blocks[blocks[entry].free].next = blocks[last ? entry : entry + 1].free;
}

typedef struct reclaim_params {
  uint32_t block_count;
  uint32_t known_blocks; // the others are new, and their entries undefined
} reclaim_params;

typedef struct paths_params {
  uint32_t block_shift, cohort;
  uint32_t start; // in the free list
  uint32_t words; // of pages, a multiple of 4. A path_upload for each path follows them.
  uint32_t path_count;
} paths_params;

typedef struct path_upload {
  uint32_t slot;   // in the table of paths, which holds the address of each one's first page
  uint32_t offset; // among the uploaded words
} path_upload;
