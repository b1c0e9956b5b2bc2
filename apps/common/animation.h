// The options for animations, which skrender and skserve share.
#pragma once

#include "common/options.h"

#include <skrender/animation.h>

// Adds the rows fps, duration, loop and max-frames.
void app_table_add_animation(app_table *table, skr_animation_options *animation);
