// What the import kernel is told: how a grid of pixels lies over a level of an image.
#pragma once

#include "kernels/formats/image.h"

// Positions count the level's pixels. They are worked out from a pixel's index in the whole grid,
// so a pixel is the same whichever part of the grid is imported.
typedef struct import_axis {
  float origin, step;   // pixel i of the grid reaches from origin + i * step to the next
  float low, high;      // the image's edges
  float stored;         // the level's pixels reach from 0 to here; the rest is transparent
  int32_t grid_first;   // the index of the target's first pixel
  int32_t source_first; // the level's pixels that the kernel is given
  int32_t source_count;
} import_axis;

typedef struct import_params {
  device_image target; // PIXELS_RGBA8
  import_axis x, y;
  uint32_t stride;  // of the source, in pixels
  uint32_t nearest; // to take the pixel under the centre, and not the mean
} import_params;
