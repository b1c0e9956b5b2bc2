// Applies a filter. This is all that the renderer asks of this folder, and all that it gives it.
#pragma once

#include "stages/heap.h"

#include <skrender/filter.h>

// What a filter draws on. The renderer embeds this in a struct of its own.
typedef struct skr_filter_source {
  skr_context *context;
  skr_heap *heap;
  skr_rect bounds;    // around what is filtered, in the filter's user space; may be empty
  bool is_plain_fill; // that is one smooth fill of one colour
  double walk_cost;   // about how many pixels can be filtered in the time that lowering it takes
  // Turned and skewed filters make more pixels than show. This is how many the filters around this
  // one make for each, or 0 if there are none. `draw` finds this filter's share included.
  double overdraw;

  // Around a fragment that the filter names, in the fragment's coordinates.
  skr_status (*fragment_bounds)(const struct skr_filter_source *source, skr_fragment fragment,
                                skr_rect *bounds);
  // Queues a pass that writes every pixel of `target`. It draws the fragment, or with 0 what is
  // filtered. `transform` leads from there to the target's pixels.
  skr_status (*draw)(const struct skr_filter_source *source, skr_fragment fragment,
                     skr_affine transform, device_image target);
} skr_filter_source;

// The result, which lies on the pass's own pixels.
typedef struct skr_filtered {
  device_image image; // its width is 0 if nothing shows; otherwise the caller gives it back
  skr_point corner;   // where that lies
} skr_filtered;

// How far the filter moves any side of its source's box, in user space.
double skr_filter_reach(const skr_filter *filter);

// Queues the passes and kernels that filter `source`. `transform` leads from user space to the
// pixels of the pass that needs the result, and `wanted` is the box of whole pixels that it needs.
skr_status skr_filter_apply(const skr_filter *filter, skr_filter_source *source,
                            skr_affine transform, skr_rect wanted, skr_filtered *result);
