// The image heap: one buffer for all images that the passes of a drawing make and read.
//
// The device runs commands in order, so a block can be given back as soon as the last launch that
// reads it has been queued. Blocks are found by first fit, which keeps the heap small and warm.
#pragma once

#include "base/memory.h"
#include "kernels/formats/image.h"
#include "platforms/device.h"

// All zeros but `device` is an empty heap. Offsets and sizes are in words.
typedef struct skr_heap {
  skr_device *device;
  skr_buffer buffer;
  size_t budget;
  size_t top;                          // all from here on is free
  SKR_ARRAY(struct skr_heap_gap) gaps; // the free stretches below that, in order
  size_t block_count;
} skr_heap;

// Frees the buffer, and with it all blocks.
void skr_heap_free(skr_heap *heap);

// A block is aligned to 64 bytes and has 64 spare bytes at each end, so a vector may be loaded
// across either. Its contents are undefined. Past the budget, this is SKR_ERROR_MEMORY.
skr_status skr_heap_take(skr_heap *heap, size_t words, uint32_t *offset);
void skr_heap_give_back(skr_heap *heap, uint32_t offset, size_t words);

// An image of PIXELS_RGBA8, whose stride is a multiple of 16 words.
skr_status skr_heap_take_image(skr_heap *heap, uint32_t width, uint32_t height,
                               device_image *image);

static inline size_t skr_image_words(device_image image) {
  return (size_t)image.stride * image.height;
}
