// Paths: moves pages of lines and curves into the pool.
//
// In:   pages, laid out as they will lie in their blocks, and then where each path begins.
// Out:  the pages in a chain of blocks, and each path's address in the table of paths.
// Work: a piece of the words per task.
// Overflow: none, since the host knows the size and makes room first.
#include "kernels/formats/pool.h"
#include "kernels/vector.h"

// What one work-item copies at a time. It divides the smallest block, so no piece straddles two.
#define PIECE_WORDS (SHAPE_CPU ? 128 : 4)

KERNEL(paths_store, paths_params, GLOBAL pool_header *header, GLOBAL uint32_t *pool,
       GLOBAL uint32_t *paths, GLOBAL const uint32_t *upload) {
  const uint32_t shift = params.block_shift;
  const uint32_t blocks = (params.words + (1U << shift) - 1) >> shift;
  // A work-item's pieces follow each other, so that threads touch different pages of memory first.
  const uint32_t item_words =
      (params.words - 1) / (ITEM_COUNT * PIECE_WORDS) * PIECE_WORDS + PIECE_WORDS;
  const uint32_t end = u_min((ITEM_INDEX + 1) * item_words, params.words);
  for (uint32_t at = ITEM_INDEX * item_words; at < end; at += PIECE_WORDS) {
    GLOBAL uint32_t *to = pool + stretch_address(header, shift, params.start, at);
    const uint32_t count = u_min(PIECE_WORDS, params.words - at);
    uint32_t i = 0;
    for (; i + VECTOR <= count; i += VECTOR)
      V_INTS(to + i) = V_INTS(upload + at + i);
    for (; i < count; i++)
      to[i] = upload[at + i];
  }
  GLOBAL const path_upload *uploads = (GLOBAL const path_upload *)(upload + params.words);
  for (uint32_t i = ITEM_INDEX; i < params.path_count; i += ITEM_COUNT)
    paths[uploads[i].slot] = stretch_address(header, shift, params.start, uploads[i].offset);
  for (uint32_t i = ITEM_INDEX; i < blocks; i += ITEM_COUNT)
    stretch_claim(header, params.start + i, i + 1 == blocks, params.cohort);
  if (ITEM_INDEX == 0)
    header->taken = params.start + blocks;
}
