// The geometry that the raster kernel cannot be given as it is: dashes, strokes that do not
// scale, and shapes too large for float to place their visible part. The host rewrites such a
// shape, for one view, into one that the kernel can take.
#pragma once

#include "base/env.h"

#include <skrender/path.h>

// The kernel takes a path if its points, measured from its origin and under the linear part of the
// transform, and its stroke's reach beyond them, stay within this many pixels.
#define SKR_KERNEL_REACH 131072.0

typedef struct skr_shape {
  const skr_path *path;
  skr_affine transform;     // from the path to pixels; usable
  const skr_stroke *stroke; // NULL for a fill
  skr_affine pen;           // from the stroke's units to pixels: `transform` unless non_scaling
} skr_shape;

// A shape within SKR_KERNEL_REACH, with no dashes, whose pen is its transform.
typedef struct skr_prepared {
  skr_path *path; // the caller releases it; NULL if nothing shows
  skr_affine transform;
  bool stroked; // if not, fill it: by the shape's rule, or by non-zero if the shape was a stroke
  skr_stroke stroke;
} skr_prepared;

// How far a stroke can reach beyond its path, in the stroke's units.
static inline double skr_stroke_reach(const skr_stroke *stroke) {
  const bool mitered = stroke->join == SKR_JOIN_MITER || stroke->join == SKR_JOIN_MITER_CLIP;
  const double corner = stroke->cap == SKR_CAP_SQUARE ? 1.4143 : 1;
  return stroke->width / 2 * (mitered ? SKR_MAX(stroke->miter_limit + 0.5, corner) : corner);
}

// `prepared` draws the same as `shape` inside `view`, a box of pixels of at most 65,536 a side. The
// work is bounded by the path's segments plus what shows. `*dashes` is the count of the frame's
// visible dashes, which this raises and checks against the limit. `builder` is empty, and stays so.
skr_status skr_prepare_shape(skr_env *env, skr_path_builder *builder, const skr_shape *shape,
                             skr_rect view, uint64_t *dashes, skr_prepared *prepared);

// Takes the dashes off a stroke if they cannot be told apart under `pen`, and returns the factor
// for its opacity that then draws the same. For any other stroke that is 1.
double skr_merge_fine_dashes(skr_stroke *stroke, skr_affine pen);

// Checks the caller's stroke. NULL stands for the default one. Dashes that
// have no length in all are dropped.
skr_status skr_import_stroke(skr_env *env, const skr_stroke *given, skr_stroke *stroke);
