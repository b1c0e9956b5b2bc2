// Easing functions, which turn even progress into the progress that is shown (CSS Easing 2).
#pragma once

#include "css/reader.h"

typedef enum skr_easing_kind {
  SKR_EASING_BEZIER,
  SKR_EASING_STEPS,
  SKR_EASING_LINEAR
} skr_easing_kind;

typedef struct skr_easing {
  skr_easing_kind kind;
  bool jumps_at_start, jumps_at_end; // of steps()
  double steps;
  double controls[4];      // x1, y1, x2 and y2 of cubic-bezier()
  const skr_point *points; // of linear(), by rising input; none for the keyword linear
  size_t point_count;
} skr_easing;

extern const skr_easing skr_ease; // the initial value

// Reads a keyword or a function. The result is interned; NULL if there is none.
const skr_easing *skr_read_easing(skr_css_reader *r);

// `progress` is from 0 to 1, and the result may lie outside that. With `before`, progress that is
// exactly on a step has not taken it yet.
double skr_easing_apply(const skr_easing *easing, double progress, bool before);

// The curve of cubic-bezier() and of SMIL's keySplines, from (0, 0) to (1, 1): its y at `x`.
double skr_bezier_ease(const double controls[4], double x);
