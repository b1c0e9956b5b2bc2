// Tells whether two pictures have the same anti-aliasing, from how many of their curved edges have
// kept their shape; see antialiasing.h.
#include "compare/antialiasing.h"

#include <string.h>

enum {
  MIN_EDGE_STEP = 8,  // of 255; neighbours in a gradient usually differ by less
  FLAT_REACH = 6,     // pixels, within which an edge has a flat colour on each side
  MIN_KEPT_EDGES = 8, // pixels; more than the four corners of a rectangle
  // It is the same renderer if at least one in this many pixels on curved edges has kept its shape.
  // That is well under half: where an edit moves the rest of its line, a renderer that places
  // glyphs at quarters of a pixel draws most of them anew.
  EDGES_PER_KEPT = 8,
  MAX_STROKE_REACH = 6, // pixels to each side, within which a stroke that has slid must end
  ROUNDING = 2,         // levels, in the sum of a few pixels
};

static int step_between(const skr_picture_pair *pair, int which, int64_t x, int64_t y, int across,
                        int down) {
  return skr_pixel_distance(skr_pair_pixel(pair, which, x, y),
                            skr_pair_pixel(pair, which, x + across, y + down));
}

// Whether two neighbours in that direction have one colour.
static bool reaches_flat(const skr_picture_pair *pair, int which, int64_t x, int64_t y, int across,
                         int down) {
  for (int64_t reach = 1; reach < FLAT_REACH; reach++)
    if (step_between(pair, which, x + reach * across, y + reach * down, across, down) <= 1)
      return true;
  return false;
}

// Whether the pixel differs from all four of its neighbours, and lies between flat colours. That
// leaves out level and upright edges, and photographs, on all of which renderers agree.
static bool is_on_curved_edge(const skr_picture_pair *pair, int which, int64_t x, int64_t y) {
  if (step_between(pair, which, x, y, -1, 0) < MIN_EDGE_STEP ||
      step_between(pair, which, x, y, 1, 0) < MIN_EDGE_STEP ||
      step_between(pair, which, x, y, 0, -1) < MIN_EDGE_STEP ||
      step_between(pair, which, x, y, 0, 1) < MIN_EDGE_STEP)
    return false;
  return (reaches_flat(pair, which, x, y, -1, 0) && reaches_flat(pair, which, x, y, 1, 0)) ||
         (reaches_flat(pair, which, x, y, 0, -1) && reaches_flat(pair, which, x, y, 0, 1));
}

// Whether the 3 x 3 pixels around (x, y) of one picture are in the other, moved by whole pixels.
static bool is_copied(const skr_picture_pair *pair, int which, int64_t x, int64_t y, int across,
                      int down) {
  for (int64_t row = y - 1; row <= y + 1; row++)
    for (int64_t column = x - 1; column <= x + 1; column++)
      if (skr_pixel_distance(skr_pair_pixel(pair, which, column, row),
                             skr_pair_pixel(pair, !which, column + across, row + down)) > 1)
        return false;
  return true;
}

// A stroke that slides sideways by part of a pixel keeps its ink in each row, if coverage is the
// exact area. So from where the pictures begin to differ to where they agree again, the differences
// add up to nothing.
static bool has_slid_in_row(const skr_picture_pair *pair, int64_t x, int64_t y) {
  skr_compared_pixel sum = {0};
  for (int step = -1; step <= 1; step += 2)
    for (int reach = step > 0;; reach++) {
      const skr_compared_pixel a = skr_pair_pixel(pair, 0, x + (int64_t)step * reach, y);
      const skr_compared_pixel b = skr_pair_pixel(pair, 1, x + (int64_t)step * reach, y);
      if (reach && !skr_pixel_distance(a, b))
        break;
      if (reach == MAX_STROKE_REACH)
        return false;
      for (int i = 0; i < 4; i++)
        sum.channel[i] += a.channel[i] - b.channel[i];
    }
  return skr_pixel_distance(sum, (skr_compared_pixel){0}) <= ROUNDING;
}

static bool has_kept_shape(const skr_picture_pair *pair, int which, int64_t x, int64_t y) {
  for (int down = -1; down <= 1; down++)
    for (int across = -1; across <= 1; across++)
      if (is_copied(pair, which, x, y, across, down))
        return true;
  return has_slid_in_row(pair, x, y - 1) && has_slid_in_row(pair, x, y) &&
         has_slid_in_row(pair, x, y + 1);
}

skr_status skr_detect_same_renderer(skr_env *env, const skr_picture_pair *pair, bool *same) {
  uint64_t edges = 0, kept = 0;
  for (int which = 0; which < 2; which++)
    for (uint32_t y = 1; y + 1 < pair->height; y++) {
      SKR_TRY(skr_check_clock(env));
      const uint8_t *row = skr_pixel_bytes(pair->pictures[which], 0, y);
      for (size_t x = 1; x + 1 < pair->width; x++)
        if (memcmp(row + 4 * x - 4, row + 4 * x, 4) != 0 && // most pixels are done with here
            is_on_curved_edge(pair, which, (int64_t)x, y)) {
          edges++;
          kept += has_kept_shape(pair, which, (int64_t)x, y);
        }
    }
  *same = kept >= 2 * (uint64_t)MIN_KEPT_EDGES && kept * EDGES_PER_KEPT >= edges;
  return SKR_OK;
}
