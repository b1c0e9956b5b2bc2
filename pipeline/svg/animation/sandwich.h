// SMIL's "sandwich": the animations of one attribute, stacked by their priority.
#pragma once

#include "svg/animation/function.h"

// An animation that has an effect.
typedef struct skr_sandwich_layer {
  const skr_timing *timing;
  skr_animation_function function;
  skr_sample sample; // at the current moment
} skr_sandwich_layer;

// Puts the value that the layers give at `time` into the overlay. They all have the same target and
// attribute, and the call reorders them.
skr_status skr_apply_sandwich(skr_svg *svg, skr_sandwich_layer **layers, size_t count,
                              skr_time time);
