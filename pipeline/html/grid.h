// The inside of grid layout.
//
//   grid_placement.c   finds the tracks, and puts each item in some of them
//   grid_tracks.c      sizes the tracks along one axis
//   grid.c             lays the items out in their areas
#pragma once

#include "html/layout.h"

typedef struct skr_grid_track {
  skr_length min, max; // its bounds, as in skr_css_track
  bool collapsed;      // it comes from repeat(auto-fit) and is empty, so it takes no room
  double size, limit;  // the "base size" and "growth limit" of CSS Grid
  double start;        // from the start of the content box
  double baseline;     // of the items of a row that are aligned by theirs
} skr_grid_track;

// Arrays are by axis.
typedef struct skr_grid {
  skr_grid_track *tracks[2];
  int32_t count[2];
  bool repeats_to_fit; // the number of its tracks depends on its size
} skr_grid;

// Fills box->grid, and gives each item its area. A side of `inside` may be NaN.
skr_status skr_place_grid_items(skr_html *html, skr_box *box, skr_layout_size inside);

// What the tracks are sized for, if the grid's size is not given.
typedef enum skr_grid_goal { SKR_GRID_MAX_CONTENT, SKR_GRID_MIN_CONTENT } skr_grid_goal;

// Sizes the tracks along an axis for `available`, which may be NaN, and returns their sum with the
// gaps. For the rows, the items must be laid out.
double skr_size_tracks(skr_box *box, skr_axis axis, double available, skr_grid_goal goal);

static inline skr_track_keyword skr_bound_keyword(const skr_length *bound) {
  return bound->kind == SKR_LENGTH_AUTO ? bound->keyword : SKR_TRACK_LENGTH;
}
