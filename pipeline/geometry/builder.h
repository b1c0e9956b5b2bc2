// The inside of the path builder. It collects a path in double, as one endless page (see
// kernels/formats/path.h) with no RESUME or PAUSE; pack.c then cuts that into pages of floats.
#pragma once

#include "base/memory.h"
#include "geometry/segment.h"

// How much of the builder's arrays a subpath takes.
typedef struct skr_subpath {
  size_t verbs, points;
} skr_subpath;

struct skr_path_builder {
  skr_env *env;
  SKR_ARRAY(uint8_t) verbs;
  SKR_ARRAY(skr_point) points;
  SKR_ARRAY(skr_subpath) subpaths; // an open one is past the count, and holds where it began
  SKR_ARRAY(path_page) pages;      // these two are the packer's scratch
  SKR_ARRAY(bool) continued;
  skr_rect bounds;
  skr_point start, at;
  // Zero, or NaN once a number was not finite. Each number is added to it times zero, which is NaN
  // only for infinity and NaN, and costs less than a test.
  double nan_if_invalid;
  bool open;         // a BEGIN waits for its ending
  bool moved;        // a subpath has a start, and nothing else yet
  skr_status status; // the first failure
};

skr_status skr_path_builder_make(skr_env *env, skr_path_builder **builder);

// Adds a segment from the current point, which stands in for its p[0].
void skr_path_builder_segment(skr_path_builder *builder, const skr_segment *segment);

// Adds a step of a walk.
void skr_path_builder_step(skr_path_builder *builder, const skr_segment *step);

// Drops what has been added.
void skr_path_builder_reset(skr_path_builder *builder);

// Takes out subpaths that only repeat the one before, which add nothing to a stroke. All must have
// been ended. Returns whether it found any.
bool skr_drop_repeats(skr_path_builder *builder);

// Makes a path of the builder's subpaths, which have all been ended. If the path is `precise`,
// they are rewritten on the way, and the builder must be reset before any other use.
skr_status skr_pack_path(skr_path_builder *builder, skr_path **path);
