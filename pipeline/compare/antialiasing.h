// Decides whether anti-aliasing explains a pixel that differs between two pictures.
//
// Renderers disagree on edges in two ways. They place an edge or a glyph up to half a pixel apart,
// and they share its ink out differently among the pixels next to it. Neither adds or removes a
// stroke, or changes a colour. So a pixel is forgiven if the pictures around it agree once both are
// slightly blurred and one is shifted by at most half a pixel.
//
// A comma's tail in small text is hardly larger than what that leaves over. But another way of
// anti-aliasing changes nearly all curved edges, and an edit changes only some. So if many curved
// edges are identical, the pictures count as anti-aliased alike, and far less is forgiven.
#pragma once

#include "base/env.h"

#include <skrender/image.h>

typedef struct skr_picture_pair {
  const skr_pixels *pictures[2];
  uint32_t width, height; // that both have
  int tolerance;          // of 255
  bool same_antialiasing; // set by the first call below, for the second
} skr_picture_pair;

skr_status skr_detect_same_antialiasing(skr_env *env, skr_picture_pair *pair);
bool skr_is_antialiasing(const skr_picture_pair *pair, uint32_t x, uint32_t y);
