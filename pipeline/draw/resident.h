// A resident picture is one whose paths are in the block pool.
//
// A path that several pictures hold is there once, so a program that records a new picture of the
// same paths for each frame uploads nothing, and finds the rasters of those paths again.
#pragma once

#include "draw/cache.h"
#include "scene/scene.h"

typedef struct skr_resident_path {
  uint32_t slot, page_count;
} skr_resident_path;

// Something that a pass has made for an outline or a gradient. It holds while `stamp` is current.
typedef struct skr_pass_memo {
  uint64_t stamp;
  uint32_t index; // of the raster command, or of the first word of the gradient
  bool hinted;    // the outline is
} skr_pass_memo;

typedef struct skr_resident {
  skr_cache_entry entry;
  skr_picture *picture;
  uint64_t serial;                     // no other resident of this renderer ever has the same
  skr_resident_path *paths;            // by the picture's paths
  struct skr_resident **pictures;      // by the pictures that it shows; valid while it is pinned
  skr_pass_memo *outlines, *gradients; // by its outlines, and by its shaders
} skr_resident;

// Makes the picture and all that it shows resident, and pins them for the drawing in hand.
skr_status skr_make_resident(skr_renderer *renderer, const skr_picture *picture,
                             skr_resident **resident);

// Whether the resident that had this serial number is still there.
bool skr_is_resident(const skr_renderer *renderer, uint64_t serial);

static inline skr_resident *skr_resident_numbered(skr_resident *resident, uint32_t number) {
  return number ? resident->pictures[number - 1] : resident;
}
