// Hit tests on a fill or a stroke.
#pragma once

#include "geometry/prepare.h"

// Whether the shape has a point in `box`, edges included. The box lies where the shape's transform
// leads, and may be a single point. `rule` counts only for a fill, and the pen not at all.
skr_status skr_shape_meets(skr_env *env, const skr_shape *shape, skr_fill_rule rule, skr_rect box,
                           bool *meets);
