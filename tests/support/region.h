// The oracle for which pixels a fill or a stroke covers. Each pixel is probed at its centre and at
// eight points around that, so a test can pass over the pixels that an edge comes too near.
#pragma once

#include "support/figure.h"

typedef struct region {
  int width, height;
  double margin;    // how far the outer probes lie from the centre
  uint16_t *probes; // for each pixel, a bit for each probe that is inside
  // The polygon being added: steps of winding along the rows of each probe, and the box they are
  // in.
  int *steps;
  skr_rect touched;
} region;

typedef enum verdict { OUTSIDE, INSIDE, NEAR_EDGE } verdict;

region region_create(int width, int height, double margin);
void region_free(region *reg);

// Both add to the region.
void region_fill(region *reg, const figure *fig, skr_affine transform, skr_fill_rule rule);
void region_stroke(region *reg, const figure *fig, skr_affine transform, const skr_stroke *stroke);

verdict region_at(const region *reg, int x, int y);

// The integral of the winding number over one pixel: the exact area, for a simple polygon.
double polyline_area_in_pixel(const polyline *line, int x, int y);
