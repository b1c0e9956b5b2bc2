// Brings images into the image heap.
//
// Lowering only takes the room and queues the import. The queue runs before a pass is rendered, so
// the levels that a pass needs are decoded together, in parallel.
#pragma once

#include "base/affine.h"
#include "draw/image_cache.h"
#include "draw/level_cache.h"
#include "kernels/formats/image.h"

// One axis of a grid of pixels that lies over an image. Positions count stored pixels.
typedef struct skr_grid_axis {
  float origin, step; // pixel i reaches from origin + i * step to the next
  uint32_t count;
} skr_grid_axis;

// What to make of an image. Its bytes are a table's key, so it has no padding.
typedef struct skr_image_grid {
  const skr_image *image;
  skr_grid_axis x, y;
  skr_reduction reduction; // of the level that it is made from
  uint64_t nearest;        // a pixel is the one under its centre, and not the mean of its area
} skr_image_grid;

// All zeros is a valid start.
typedef struct skr_imports {
  skr_level_cache levels;
  SKR_ARRAY(struct skr_queued_import) queue;
} skr_imports;

// The image's edges, in stored pixels.
static inline skr_rect skr_image_edges(const skr_image *image) {
  return skr_map_rect(image->to_stored, (skr_rect){0, 0, image->width, image->height});
}

// Makes at least the `*part` of the grid, in whole pixels, available to the pass. `*part` becomes
// what `*imported` holds. `resident` is the serial number of the picture that holds the image.
skr_status skr_import_grid(skr_pass *pass, uint64_t resident, const skr_image_grid *grid,
                           skr_rect *part, device_image *imported);

// Runs the queue.
skr_status skr_imports_run(skr_renderer *renderer);

// Leaves all zeros.
void skr_imports_free(skr_imports *imports);
