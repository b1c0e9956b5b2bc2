// Versions: pictures that are another with some elements replaced; see version.c.
#pragma once

#include "scene/scene.h"

// The element numbers from `first` up to `end`.
typedef struct skr_element_range {
  uint32_t first, end;
} skr_element_range;

// Where the next version after `from` may look different.
typedef struct skr_change {
  uint64_t from;
  skr_rect box;
} skr_change;

typedef struct skr_version_info {
  skr_picture *original;               // at the start of the line of versions; it holds a reference
  uint64_t number;                     // among the versions of that, which is itself 0
  SKR_ARRAY(skr_element_range) ranges; // by node: the elements that a splice stands for
  SKR_ARRAY(skr_change) changes;       // from its latest ancestors, the oldest first
} skr_version_info;

void skr_version_destroy(skr_version_info *version);

// Nodes to draw in place of those of some elements.
typedef struct skr_replacement {
  skr_element_range elements;
  skr_nodes nodes; // siblings under no transform; all zeros is none
  // Start these as false and SKR_NO_RECT.
  bool placed; // the picture had a node of the elements
  skr_rect old_box;
} skr_replacement;

// The replacements are in the order of their elements, and do not overlap. `*exact` says whether
// the version draws to the last bit what one recording of all its content would.
skr_status skr_make_version(skr_context *context, const skr_picture *picture,
                            skr_replacement *replacements, size_t count, skr_picture **version,
                            bool *exact);

// The changes that lead from `earlier` to `picture`, up to the end of its list. NULL if it does not
// descend from that, or no longer remembers.
const skr_change *skr_changes_since(const skr_picture *picture, const skr_picture *earlier);
