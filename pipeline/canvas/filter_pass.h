// What the canvas asks of a filter.
#pragma once

#include "canvas/frame.h"

#include <skrender/filter.h>

// The result, which lies on the pass's own pixels.
typedef struct skr_filtered {
  device_image image;   // its width is 0 if nothing shows
  skr_affine transform; // a shift by whole pixels, from the image to the pass
} skr_filtered;

// Queues the passes and kernels that filter `source`. `transform` leads from user space to the
// pixels of the pass that needs the result, and `wanted` is the box of whole pixels that it needs.
skr_status skr_filter_apply(skr_frame *frame, const skr_filter *filter, const skr_content *source,
                            skr_affine transform, skr_rect wanted, skr_filtered *result);
