// The inside of a path. It is kept in the pool's own format, so that uploading is a copy.
#pragma once

#include "base/env.h"
#include "kernels/formats/path.h"

#include <skrender/path.h>

struct skr_path {
  atomic_size_t references;
  // What the points of the pages are relative to. It is (0, 0) unless the path is far from there
  // for its size, so that paths which share a vertex round it alike.
  skr_point origin;
  skr_rect bounds; // of all points, control points too; SKR_NO_RECT if the path is empty
  uint32_t segment_count;
  uint32_t page_count;
  size_t page_bytes; // of all pages together
  const path_page *pages;
  // The pages' points again, in double and with the origin added, for a path so large that float
  // would lose its detail. NULL otherwise.
  const skr_point *precise;
  bool is_rect; // one subpath that fills exactly `bounds`
};
