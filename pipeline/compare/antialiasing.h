// Decides whether a difference in anti-aliasing explains a pixel that differs between two pictures.
//
// Renderers disagree on edges in two ways. They place an edge or a glyph up to half a pixel apart,
// and they distribute its coverage differently among the neighbouring pixels. Neither adds or
// removes a stroke, or changes a colour. So a pixel is forgiven if the pictures agree around it
// once both are slightly blurred and one is shifted by at most half a pixel.
//
// That test would also forgive tiny real changes, such as a comma that has become a full stop in
// small text. But a different renderer changes nearly all curved edges, while an edit changes only
// a few. So if many curved edges are identical, both pictures are taken to come from the same
// renderer, and far less is forgiven.
#pragma once

#include "compare/verdicts.h"

#include <skrender/image.h>

typedef struct skr_picture_pair {
  const skr_pixels *pictures[2];
  uint32_t width, height; // of both
  int tolerance;          // the difference in a channel that is always allowed, of 255
  bool same_antialiasing;
} skr_picture_pair;

// Changes the verdict of the pixels that anti-aliasing explains from different to forgiven.
skr_status skr_forgive_antialiasing(skr_env *env, skr_picture_pair *pair,
                                    const skr_verdicts *verdicts);
