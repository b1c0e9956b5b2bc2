// Skips the nodes of a picture that lie away from some boxes, for hit tests and damage.
//
// A large picture that is searched again and again gets an R-tree over its nodes, and a search then
// costs about as much as what it finds. Other pictures are just gone through.
#pragma once

#include "scene/scene.h"

// Set the members down to `box_count`, leave zeros in the rest, and free `found.items` at the end.
typedef struct skr_node_finder {
  skr_env *env;
  const skr_rect *boxes;
  size_t box_count;

  // The last search: the nodes of `picture` that meet a box under `transform`, in their order.
  const skr_picture *picture;
  skr_affine transform;
  bool has_tree;
  SKR_ARRAY(uint32_t) found;
} skr_node_finder;

// Whether a box meets any of the finder's. Edges count, so a box may be a point.
static inline bool skr_finder_meets(const skr_node_finder *finder, skr_rect box) {
  for (const skr_rect *own = finder->boxes; own < finder->boxes + finder->box_count; own++)
    if (box.x0 <= own->x1 && own->x0 <= box.x1 && box.y0 <= own->y1 && own->y0 <= box.y1)
      return true;
  return false;
}

// Moves `nodes->first` on to the next sibling whose box meets one of the finder's, or to the end.
// `in_fragment` says that the nodes lie in a fragment, which the tree does not cover.
skr_status skr_find_next_node(skr_node_finder *finder, skr_nodes *nodes, bool in_fragment);
