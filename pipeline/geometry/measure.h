// Finds points by their distance along a path, as text on a path needs.
#pragma once

#include "base/memory.h"

#include <skrender/path.h>

// All zeros is an empty one. The gaps between subpaths have no length.
typedef struct skr_measure {
  SKR_ARRAY(struct skr_measured) segments;
  double length;
  bool closed; // the path is a single closed subpath
} skr_measure;

// Measures `path` under `transform`, which may be NULL. Free the measure even if this fails.
skr_status skr_measure_init(skr_env *env, skr_measure *measure, const skr_path *path,
                            const skr_affine *transform);
void skr_measure_free(skr_measure *measure);

// The point and the unit tangent at `distance`. Beyond its ends the path goes on straight.
void skr_measure_at(const skr_measure *measure, double distance, skr_point *point,
                    skr_point *tangent);
