// Compares two pictures, as skdiff does, for a program's own tests.
//
//   skr_comparison result = SKR_COMPARISON_INIT;
//   skr_compare(context, skr_image_pixels(golden), &drawn, NULL, &result, NULL);
//   assert(result.alike);
//
// Channels are compared premultiplied, so the colour of a transparent pixel does not count.
#ifndef SKRENDER_COMPARE_H
#define SKRENDER_COMPARE_H

#include <skrender/base.h>
#include <skrender/image.h>

typedef struct skr_compare_options {
  uint32_t tolerance; // how far a channel may be off, of 255
  // Forgive what another way of anti-aliasing would explain. An edge that has moved by a whole
  // pixel, a changed colour and anything that is missing still count. See docs/golden-tests.md.
  bool allow_antialiasing;
  // The pictures are alike if the pixels that differ are within either allowance.
  uint64_t allowed_pixels;
  double allowed_share; // from 0 to 1
} skr_compare_options;

#define SKR_COMPARE_OPTIONS_INIT                                                                   \
  { 2, false, 0, 0 }

typedef struct skr_comparison {
  bool alike;
  bool same_size;     // if not, they are never alike, and a pixel that one lacks differs
  uint64_t pixels;    // in the rectangle that holds both pictures
  uint64_t different; // pixels that are neither within the tolerance nor forgiven
  uint64_t forgiven;  // as anti-aliasing
  uint32_t largest;   // the most that a channel is off, in any pixel that both have
  skr_rect box;       // around the pixels that differ; all zeros if none does
} skr_comparison;

#define SKR_COMPARISON_INIT                                                                        \
  {                                                                                                \
    false, false, 0, 0, 0, 0, {                                                                    \
      0, 0, 0, 0                                                                                   \
    }                                                                                              \
  }

// The two may have any sizes and formats. Pictures that differ are not a failure of this call.
// `options` may be NULL. If `difference` is not NULL it receives a faint copy of `a`, with the
// pixels that differ in red and those that were forgiven in yellow.
SKR_API skr_status skr_compare(skr_context *context, const skr_pixels *a, const skr_pixels *b,
                               const skr_compare_options *options, skr_comparison *result,
                               skr_image **difference);

#endif
