// Reclaim: lists the blocks that belong to no cohort with references.
//
// In:   the header, with `taken` and `free_count` cleared, and the reference count of each cohort.
// Out:  the free list. It is made anew, and on a CPU in order, so that each frame takes the blocks
//       that the last one warmed. A ring would walk through all of the pool's memory, and the
//       first touch of a page costs more than filling it.
// Work: a block per lane.
#include "kernels/formats/pool.h"
#include "kernels/portable.h"

KERNEL(pool_reclaim, reclaim_params, GLOBAL pool_header *header,
       GLOBAL const uint32_t *references) {
  GLOBAL block_entry *blocks = block_entries(header);
  uint32_t count = 0; // a lone work-item needs no atomic add
  for (uint32_t block = ITEM_INDEX; block < params.block_count; block += ITEM_COUNT) {
    if (block < params.known_blocks && references[blocks[block].cohort])
      continue;
    blocks[block].cohort = NO_COHORT;
    blocks[ITEM_COUNT == 1 ? count++ : word_add(&header->free_count, 1)].free = block;
  }
  if (ITEM_COUNT == 1)
    header->free_count = count;
}
