// The interface between the renderer and the filter engine.
//
// The renderer describes what is to be filtered with an skr_filter_source, and asks for a box of
// pixels. The engine calls back to have the source drawn, queues its kernels, and returns an image.
//
//   builder.c, graph.c              the filter as a graph of primitives, in user space
//   apply.c                         chooses a pixel grid, and cuts the box into chunks
//   analysis.c, jobs.c, grid.c      plan a chunk: which pixels of which primitives are needed
//   execute.c and the rest          turn the plan into kernel launches
#pragma once

#include "stages/heap.h"

#include <skrender/filter.h>

// SourceGraphic, and the other drawings that feImage names. The renderer embeds this in a struct of
// its own, which the callbacks can then reach.
typedef struct skr_filter_source {
  skr_context *context;
  skr_heap *heap;
  skr_rect bounds;    // of the source, in the filter's user space; may be empty
  bool is_plain_fill; // the source is one anti-aliased fill of one colour
  double walk_cost;   // the time it takes to lower the source once, as a number of filtered pixels
  // A rotated or skewed filter computes more pixels than are visible. This is that factor for all
  // enclosing filters, or 0 if there are none. When `draw` is called, it includes this filter's.
  double overdraw;

  // The bounding box of a fragment that the filter names, in the fragment's coordinates.
  skr_status (*fragment_bounds)(const struct skr_filter_source *source, skr_fragment fragment,
                                skr_rect *bounds);
  // Queues a pass that writes every pixel of `target`. It draws the fragment, or the source if
  // `fragment` is 0. `transform` maps their coordinates to the target's pixels.
  skr_status (*draw)(const struct skr_filter_source *source, skr_fragment fragment,
                     skr_affine transform, device_image target);
} skr_filter_source;

// A filter's result, aligned with the pixels of the pass that asked for it.
typedef struct skr_filtered {
  device_image image; // the caller gives it back to the heap; width 0 if nothing is visible
  skr_point corner;   // the pass's pixel at the image's top left
} skr_filtered;

// The furthest that the filter moves any side of its source's bounding box, in user space.
double skr_filter_reach(const skr_filter *filter);

// Queues the passes and kernels that filter `source`. `transform` maps user space to the pixels of
// the calling pass, and `wanted` is the box of whole pixels that it needs.
skr_status skr_filter_apply(const skr_filter *filter, skr_filter_source *source,
                            skr_affine transform, skr_rect wanted, skr_filtered *result);
