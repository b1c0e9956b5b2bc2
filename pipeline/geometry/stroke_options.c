// Checks a stroke that a caller gives.
#include "geometry/prepare.h"

#include <math.h>

skr_status skr_import_stroke(skr_env *env, const skr_stroke *given, skr_stroke *stroke) {
  *stroke = given ? *given : (skr_stroke)SKR_STROKE_INIT;
  if (!(stroke->width >= 0) || !isfinite(stroke->width) || isnan(stroke->miter_limit) ||
      !isfinite(stroke->dash_offset))
    return skr_fail(env, SKR_ERROR_ARGUMENT,
                    "a stroke's width is negative, or one of its numbers is not finite");
  if ((unsigned)stroke->cap > SKR_CAP_SQUARE || (unsigned)stroke->join > SKR_JOIN_MITER_CLIP)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a stroke's cap or join is unknown");
  // The upper bound keeps the reach of a stroke finite.
  stroke->miter_limit = fmin(fmax(stroke->miter_limit, 1), 1e6);
  double period = 0;
  for (size_t i = 0; i < stroke->dash_count; i++) {
    if (!stroke->dashes || !(stroke->dashes[i] >= 0) || !isfinite(stroke->dashes[i]))
      return skr_fail(env, SKR_ERROR_ARGUMENT, "a dash is missing, negative or not finite");
    period += stroke->dashes[i];
  }
  if (period == 0)
    stroke->dash_count = 0;
  return SKR_OK;
}
