// The routines that the kernels are made of. Each works in place on the keys from `first` to `end`.
#pragma once

#include "stream.h"

// For one lane, within HS_EACH_LANE:
//   sort_lane(first, end)      sorts a few keys
void hs_add_lane_routine(hs_stream *stream);

// For one team:
//   sort_slab_R(first, end)    sorts at most R rows, for each power of two up to a slab's
// For a whole group:
//   sort_block(first, end)     sorts at most GROUP_KEYS
//   clean_block(first, end)    sorts a bitonic block
void hs_add_block_routines(hs_stream *stream);

// For a whole group, and each scale S:
//   flip_merge_S(first, end, span, from, to)   S steps on each span, the first of them a flip
//   half_merge_S(first, end, span, from, to)
// Groups that share a pass divide the range from 0 to the end of the last span by `from` and `to`.
void hs_add_merge_routines(hs_stream *stream);

// Calls the merge of that `kind`, "flip" or "half", whose scale is the expression `scale`.
void hs_call_merge(hs_stream *stream, const char *kind, const char *scale, uint32_t most_scale,
                   const char *arguments);

// For a whole group, which loops over the blocks and the merges:
//   clean_run(first, stop, span)  sorts each bitonic span
//   sort_run(first, end)          sorts any number of keys
void hs_add_run_routines(hs_stream *stream);

// The work of one `task` of the kernel for segments.
void hs_add_segments_task(hs_stream *stream);
