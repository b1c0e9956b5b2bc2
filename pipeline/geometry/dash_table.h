// Lets the raster kernel dash a path: writes the table of kernels/formats/dashes.h.
#pragma once

#include "base/memory.h"
#include "geometry/path.h"

typedef SKR_ARRAY(uint32_t) skr_dash_tables;

// Appends the table, and says about how many dashes the path has. Appends nothing if the kernel
// cannot take them: the path has curves, the pattern is long, or a page would have very many.
skr_status skr_add_dash_table(skr_env *env, skr_dash_tables *tables, const skr_path *path,
                              const skr_stroke *stroke, uint32_t *dashes);
