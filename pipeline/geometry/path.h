// The inside of a path. It is kept in the pool's own format, so that uploading is a copy.
#pragma once

#include "base/env.h"

#include <skrender/path.h>

struct skr_path {
  atomic_size_t references;
  // What the points of the pages are relative to. It is (0, 0) unless the path is far from there
  // for its size, so that paths which share a vertex round it alike.
  skr_point origin;
  skr_rect bounds;        // of all points, control points too; SKR_NO_RECT if the path is empty
  uint32_t segment_count; // a dot counts as one
  uint32_t page_count;
  size_t page_bytes;             // of all pages together
  const struct path_page *pages; // of kernels/formats/path.h
  // For each page, whether its first run goes on with the subpath of the page before.
  const bool *continued;
  // A second copy in double, for a path so large or so small that float would lose its detail, and
  // otherwise NULL. It has absolute points, and is not cut into pages.
  const skr_point *precise;
  const uint8_t *precise_verbs;
  struct skr_path *stroked; // what to stroke in its place, or NULL; it holds a reference
  atomic_uint first_place;  // one more than its index among a picture's paths, or 0: only a hint
  bool beyond_float; // its squares overflow or vanish in float: no kernel may be given the pages
  bool has_curves;
  bool is_rect;   // one subpath that fills exactly `bounds`
  bool is_convex; // may be false when it is
};

// A conic's weight lies between these: the builder splits any other.
#define SKR_MIN_WEIGHT 0.7
#define SKR_MAX_WEIGHT 1.5

// The paths of a large picture lie all over the heap. A loop over them calls this in each round, so
// that the head of a later one is on its way to the cache.
static inline void skr_prefetch_path(skr_path *const *paths, size_t index, size_t count) {
  enum { AHEAD = 16 };
  if (index + AHEAD >= count)
    return;
  __builtin_prefetch(&paths[index + AHEAD]->page_count);
  __builtin_prefetch(&paths[index + AHEAD]->beyond_float);
}
