// Sort: orders each segment of an array of keys with HotSort.
#pragma once

#include "runtime/context.h"

// Queues an ascending sort, in place, of each segment of `keys`, which are unsigned and have
// `key_bits` bits: 32 or 64. `segments` holds `segment_count` pairs of 32-bit words, (first key,
// number of keys). Segments do not overlap, may be empty or of any size, and need not be in order;
// keys between them stay as they are. Nothing is read back.
skr_status skr_sort_segments_on_device(skr_context *context, const skr_buffer *keys,
                                       uint32_t key_bits, const skr_buffer *segments,
                                       uint32_t segment_count);

// Likewise for `count` keys from `first` on, which all of the device's cores share.
skr_status skr_sort_range_on_device(skr_context *context, const skr_buffer *keys, uint32_t key_bits,
                                    uint32_t first, uint32_t count);
