// Damage: the parts of a frame that have to be drawn again, as a few rectangles of whole tiles.
#pragma once

#include "draw/pass.h"

// Each rectangle costs a launch, and a test for each node that lowering looks at.
enum { SKR_MAX_DAMAGE_RECTS = 64 };

// Set `frame`, and leave zeros in the rest.
typedef struct skr_damage_region {
  skr_rect frame;
  skr_rect rects[SKR_MAX_DAMAGE_RECTS]; // within the frame; they do not overlap
  size_t count;
} skr_damage_region;

// Adds the tiles under a box of pixels.
void skr_damage_add(skr_damage_region *region, skr_rect box);

bool skr_damage_has_rows(const skr_damage_region *region, uint32_t top, uint32_t bottom);

// Cuts the boxes of a pass's commands down to the damage.
void skr_confine_pass(skr_pass *pass, const skr_damage_region *region);

// Renders the damaged tiles of the rows from `top` up to `bottom`.
skr_status skr_render_damaged_rows(skr_stages *stages, skr_render_job job,
                                   const skr_damage_region *region, const skr_surface *surface,
                                   uint32_t top, uint32_t bottom);

// Draws the region's tiles of a frame, as skr_picture_render() would, and leaves all others alone.
// A NULL region is the whole frame (picture.c).
skr_status skr_render_damage(skr_context *context, const skr_picture *picture, const skr_view *view,
                             const skr_surface *surface, const skr_damage_region *region);
