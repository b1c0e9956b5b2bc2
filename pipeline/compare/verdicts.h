// What a comparison has found for each pixel.
#pragma once

#include "base/env.h"

#include <skrender/compare.h>

typedef enum skr_verdict {
  SKR_VERDICT_SAME,
  SKR_VERDICT_FORGIVEN, // a difference that anti-aliasing explains
  SKR_VERDICT_DIFFERENT,
  SKR_VERDICT_IGNORED,
} skr_verdict;

typedef struct skr_verdicts {
  uint8_t *at; // an skr_verdict for each pixel, with no gap between rows
  uint32_t width, height;
} skr_verdicts;

static inline uint8_t *skr_verdict_row(const skr_verdicts *verdicts, uint32_t y) {
  return verdicts->at + (size_t)y * verdicts->width;
}

// Sets the result's `box` and regions from the pixels that differ.
skr_status skr_find_regions(skr_env *env, const skr_verdicts *verdicts, skr_comparison *result);
