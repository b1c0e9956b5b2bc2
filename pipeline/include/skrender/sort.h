// HotSort, the renderer's sorter, for any use. It is at its best on arrays of up to some tens of
// thousands of keys, and on many segments at once.
//
// Keys are unsigned and come out ascending. An output may be its own input, which sorts in place;
// otherwise the two do not overlap. Any count from 0 to 2^31 - 1 will do, and with 0 the arrays may
// be NULL. The work is done on the context's device, and is complete when the call returns.
#ifndef SKRENDER_SORT_H
#define SKRENDER_SORT_H

#include <skrender/base.h>

// Parts of an array that are sorted each by itself: segment i is from offsets[i] up to
// offsets[i + 1]. So there are count + 1 offsets, and they never fall. Keys before the first
// segment and after the last stay where they are.
typedef struct skr_sort_segments {
  const uint32_t *offsets;
  size_t count;
} skr_sort_segments;

// `segments` is NULL to sort the whole array.
SKR_API skr_status skr_sort_u32(skr_context *context, const uint32_t *keys, uint32_t *sorted,
                                size_t count, const skr_sort_segments *segments);
SKR_API skr_status skr_sort_u64(skr_context *context, const uint64_t *keys, uint64_t *sorted,
                                size_t count, const skr_sort_segments *segments);

// Each value moves with its key. Equal keys are ordered by their values, so values that number the
// keys make the sort stable.
SKR_API skr_status skr_sort_pairs(skr_context *context, const uint32_t *keys,
                                  const uint32_t *values, uint32_t *sorted_keys,
                                  uint32_t *sorted_values, size_t count,
                                  const skr_sort_segments *segments);

#endif
