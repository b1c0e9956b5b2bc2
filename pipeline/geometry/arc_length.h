// Lengths along one segment, and the parameter that lies at a given length.
#pragma once

#include "geometry/segment.h"

// The arc length between two parameters.
double skr_segment_length(const skr_segment *segment, double from, double to);

// A segment's derivative as a t^2 + b t + c, times `scale`, so that no square overflows or
// vanishes.
typedef struct skr_speed_curve {
  skr_point a, b, c;
  double scale;
  double bulge; // a conic's is divided by (1 + bulge t (1 - t)) squared
} skr_speed_curve;

skr_speed_curve skr_speed_curve_of(const skr_segment *segment);

// The parameter that lies `distance` along the segment from `from`; 1 if the segment ends before.
double skr_advance_along(const skr_speed_curve *curve, double from, double distance);
