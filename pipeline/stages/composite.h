// Moves pixels between surfaces and the host, and blends one surface into another. Boxes and points
// are whole pixels within their surfaces.
#pragma once

#include "runtime/surface.h"

typedef struct skr_compositing {
  float opacity;
  skr_blend blend;
} skr_compositing;

// Blends all of `source`, which is SKR_FORMAT_RGBA_PREMULTIPLIED, into `target` from `corner` on,
// and waits for that.
skr_status skr_composite(const skr_surface *source, skr_compositing how, skr_surface *target,
                         skr_point corner);

// Copies a box to the same place in `target`, which has the surface's size and format (reframe.c).
skr_status skr_surface_read_box(skr_surface *surface, skr_rect box, const skr_pixels *target);

// Copies a box within a surface. The two may overlap (reframe.c).
skr_status skr_surface_move_box(skr_surface *surface, skr_rect from, skr_rect to);
