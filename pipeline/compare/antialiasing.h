// Decides whether a difference in anti-aliasing explains a pixel that differs between two pictures.
//
// Renderers disagree on edges in three ways. They place an edge or a glyph up to half a pixel
// apart, and they distribute its coverage differently among the neighbouring pixels. And some round
// a text's baseline and hint its glyphs, which moves each level edge up or down by a different part
// of a pixel. None of this adds or removes a stroke, or changes a colour. So a pixel is forgiven if
// the pictures agree around it once both are slightly blurred, and one is shifted by less than a
// pixel. Small letters differ most from side to side, so a blur that way must leave a closer match.
//
// That test would also forgive tiny real changes, such as an l that has become an I in small text.
// But a different renderer changes the shape of nearly all curved edges, while an edit changes a
// few and at most moves the others. So if many curved edges have kept their shape, both pictures
// are taken to come from the same renderer, and far less is forgiven.
#pragma once

#include "compare/pixel.h"
#include "compare/verdicts.h"

typedef struct skr_picture_pair {
  const skr_pixels *pictures[2];
  uint32_t width, height; // of both
  int tolerance;          // the difference in a channel that is always allowed, of 255
} skr_picture_pair;

// Beyond its sides, a picture repeats its outermost pixels.
static inline skr_compared_pixel skr_pair_pixel(const skr_picture_pair *pair, int which, int64_t x,
                                                int64_t y) {
  return skr_compared_pixel_at(pair->pictures[which],
                               (uint32_t)SKR_MIN(SKR_MAX(x, 0), pair->width - 1),
                               (uint32_t)SKR_MIN(SKR_MAX(y, 0), pair->height - 1));
}

skr_status skr_detect_same_renderer(skr_env *env, const skr_picture_pair *pair, bool *same);

// For a pixel that is off by more than smoothing explains.
bool skr_may_be_hinting(const skr_picture_pair *pair, int64_t x, int64_t y);

// Changes the verdict of the pixels that anti-aliasing explains from different to forgiven.
skr_status skr_forgive_antialiasing(skr_env *env, const skr_picture_pair *pair,
                                    const skr_verdicts *verdicts);
