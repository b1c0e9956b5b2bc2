// The census: a walk that notes where each element with an id is drawn.
#pragma once

#include "svg/convert.h"

typedef struct skr_census_entry {
  skr_element_info info;
  const skr_node *node;
  skr_item parent;
  skr_affine parent_transform;
} skr_census_entry;

// All zeros is an empty one. The root is listed with or without an id.
typedef struct skr_census {
  SKR_ARRAY(skr_census_entry) entries;
} skr_census;

// The caller frees the entries, also on failure.
skr_status skr_census_take(skr_svg *svg, skr_context *context, skr_census *census);

// Whether the element has anything to draw.
static inline bool skr_census_shows(const skr_census_entry *entry) {
  return entry->info.painted.x0 <= entry->info.painted.x1;
}

// The first element with this id that shows, or for NULL the root.
skr_status skr_census_find(skr_svg *svg, skr_context *context, const char *id,
                           skr_census_entry *entry);

// Records the element alone, in its place.
skr_status skr_census_draw(skr_svg *svg, skr_context *context, const skr_census_entry *entry,
                           skr_picture **picture);

#define SKR_NOT_LISTED SIZE_MAX

// For the walk: these bracket an element. The second is called in the element's own user space.
skr_status skr_census_open(skr_svg *svg, const skr_item *parent, const skr_item *item,
                           size_t *entry);
void skr_census_close(skr_svg *svg, size_t entry, skr_extent extent);
