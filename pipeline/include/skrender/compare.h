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
  double allowed_share; // from 0 to 1, of the pixels that are not ignored

  // A pixel is also the same if its CIEDE2000 colour difference is at most this, both over white
  // and over black. About 1 is the least that the eye can see. 0 turns the measure off.
  double delta_e;

  // Pixels that are left out, in the coordinates of the first picture: those that a rectangle
  // touches, and those where the mask's alpha is 128 or more. The mask may be NULL.
  const skr_rect *ignored;
  size_t ignored_count;
  const skr_pixels *mask;

  // Pictures of different sizes are laid on each other so that most of their content meets.
  // Otherwise their top left corners meet.
  bool align;
} skr_compare_options;

#define SKR_COMPARE_OPTIONS_INIT                                                                   \
  { 2, false, 0, 0, 0, NULL, 0, NULL, false }

enum { SKR_MAX_GAPS = 2, SKR_MAX_REGIONS = 32 };

// Columns that the narrower picture lacks, or rows that the lower one lacks. The size may be 0.
typedef struct skr_gap {
  uint32_t at, size;
} skr_gap;

// Positions are those of the rectangle that holds both pictures, with the gaps in it.
typedef struct skr_comparison {
  bool alike;
  bool same_size;     // if not, they are never alike, and a pixel that one lacks differs
  uint64_t pixels;    // in the rectangle that holds both pictures
  uint64_t different; // pixels that are not within the tolerance, forgiven or ignored
  uint64_t forgiven;  // as anti-aliasing
  uint32_t largest;   // the most that a channel is off, in any pixel that was compared
  skr_rect box;       // around the pixels that differ; all zeros if none does
  uint64_t ignored;   // pixels that were left out, whether or not they differ

  // Boxes around clusters of pixels that differ, from the top down. Together they hold them all.
  uint32_t region_count;
  skr_rect regions[SKR_MAX_REGIONS];

  skr_gap column_gaps[SKR_MAX_GAPS], row_gaps[SKR_MAX_GAPS]; // in rising order
} skr_comparison;

#define SKR_COMPARISON_INIT                                                                        \
  {                                                                                                \
    false, false, 0, 0, 0, 0, {0, 0, 0, 0}, 0, 0, {{0, 0, 0, 0}}, {{0, 0}}, {                      \
      { 0, 0 }                                                                                     \
    }                                                                                              \
  }

// The two may have any sizes and formats. Pictures that differ are not a failure of this call.
// `options` may be NULL. If `difference` is not NULL it receives a faint gray copy of `a`, with the
// pixels that differ in red, those that were forgiven in yellow, and those that were ignored in
// blue.
SKR_API skr_status skr_compare(skr_context *context, const skr_pixels *a, const skr_pixels *b,
                               const skr_compare_options *options, skr_comparison *result,
                               skr_image **difference);

#endif
