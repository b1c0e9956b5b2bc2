// Lays two pictures of different sizes on each other.
//
// A page that has grown has mostly gained one band, such as a banner, a row of a table or a margin,
// or else equal margins on both sides. So along each axis the smaller picture is opened by one gap,
// or by two of half the size, at the places where the rest then fits best.
#pragma once

#include "base/env.h"

#include <skrender/compare.h>

// Sets the result's gaps. Without `search` each axis has one gap, at its end.
skr_status skr_find_gaps(skr_env *env, const skr_pixels *const pictures[2], bool search,
                         skr_comparison *result);

enum { SKR_IN_GAP = -1 };

// The picture's own column or row at a position of the common rectangle, or SKR_IN_GAP. `side` and
// `common_side` are their widths, or their heights.
int64_t skr_line_at(const skr_gap gaps[SKR_MAX_GAPS], uint32_t side, uint32_t common_side,
                    uint32_t position);
