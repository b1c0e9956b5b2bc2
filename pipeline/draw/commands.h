// How shapes and colours become the commands of the stages. Pictures and retained objects share
// this.
#pragma once

#include "geometry/prepare.h"
#include "kernels/formats/raster.h"
#include "kernels/formats/styling.h"
#include "scene/scene.h"

#include <skrender/pipeline.h>

static inline layer_color skr_layer_color(skr_color16 color) {
  return (layer_color){color.r, color.g, color.b, color.a};
}

static inline uint32_t skr_key_rule(bool convex, bool even_odd) {
  return convex ? KEY_CONVEX : even_odd ? KEY_EVEN_ODD : 0;
}

// Rounds to 1/256 px. The bias makes the number positive, so that the cast rounds down.
static inline int32_t skr_raster_units(double pixels) {
  const double units = skr_clamp(pixels * PIXEL_UNITS, -0x1p28, 0x1p28);
  return (int32_t)(units + (0x1p28 + 0.5)) - (1 << 28);
}

// `transform` leads from the path less its origin to pixels, and `scale` is its largest.
static inline void skr_command_set_transform(raster_command *command, skr_affine transform,
                                             double scale) {
  command->a = (float)(transform.a * PIXEL_UNITS);
  command->b = (float)(transform.b * PIXEL_UNITS);
  command->c = (float)(transform.c * PIXEL_UNITS);
  command->d = (float)(transform.d * PIXEL_UNITS);
  command->x = skr_raster_units(transform.e);
  command->y = skr_raster_units(transform.f);
  command->pixel = 1 / (float)scale;
}

// The command has its transform already.
//
// Browsers draw a stroke of up to a pixel as a hairline: unhinted, and darker where it overlaps
// itself. Below a pixel, the rule in the key does the same. At just one pixel overlaps are sampled
// instead, unless the path is so dense that nearly every pixel would have to be.
static inline void skr_command_set_stroke(raster_command *command, const skr_path *path,
                                          const skr_stroke *stroke) {
  command->flags |= RASTER_STROKE | (uint32_t)stroke->cap << RASTER_CAP_SHIFT |
                    (uint32_t)stroke->join << RASTER_JOIN_SHIFT;
  command->radius = (float)skr_clamp(stroke->width / 2, 1e-30, 1e30);
  command->miter_limit = (float)skr_clamp(stroke->miter_limit, 1, 1e6);
  const double width = stroke->width / command->pixel;
  if (width > 1.001) {
    command->flags |= command->flags & RASTER_HINTED ? RASTER_STRAIGHTENED : 0;
    return;
  }
  command->flags &= ~(uint32_t)RASTER_HINTED;
  // One pass covers most of a pixel along a side or along a diagonal.
  const double corner = 1 - width * M_SQRT1_2, uncovered = skr_min(1 - width, corner * corner);
  uint32_t rule = (uint32_t)skr_clamp(uncovered * KEY_RULES, 0, THINNEST_RULE);
  if (!rule) {
    const skr_rect box = path->bounds;
    rule = path->segment_count * command->pixel > 2 * (box.x1 - box.x0 + box.y1 - box.y0);
  }
  command->flags |= rule << KEY_RULE_SHIFT;
}

// Sets the page count, the transform and the stroke.
static inline void skr_command_set_prepared(raster_command *command, const skr_prepared *prepared) {
  const skr_point origin = prepared->path->origin;
  const skr_affine transform = skr_concat(prepared->transform, skr_translation(origin.x, origin.y));
  command->page_count = prepared->path->page_count;
  skr_command_set_transform(command, transform, skr_largest_scale(transform));
  if (prepared->stroked)
    skr_command_set_stroke(command, prepared->path, &prepared->stroke);
  // Its curves were cut for one view, and the next view must draw them alike.
  command->flags &= ~(uint32_t)RASTER_STRAIGHTENED;
}

// ---- Boxes of tiles

static inline skr_rect skr_pixels_of(tile_box box, uint32_t tile_shift) {
  return (skr_rect){box.x0 << tile_shift, box.y0 << tile_shift, box.x1 << tile_shift,
                    box.y1 << tile_shift};
}

// The tiles that a box of pixels touches. It lies within 0 to SKR_LONGEST_SIDE, and is not empty.
static inline tile_box skr_tiles_under(skr_rect box, uint32_t tile_shift) {
  const double nearly_a_tile = (1U << tile_shift) - SKR_INVISIBLE_GAP;
  return (tile_box){(uint16_t)((int32_t)box.x0 >> tile_shift),
                    (uint16_t)((int32_t)box.y0 >> tile_shift),
                    (uint16_t)((int32_t)(box.x1 + nearly_a_tile) >> tile_shift),
                    (uint16_t)((int32_t)(box.y1 + nearly_a_tile) >> tile_shift)};
}

static inline bool skr_tile_box_empty(skr_tile_box box) {
  return box.x0 >= box.x1 || box.y0 >= box.y1;
}

static inline bool skr_tile_box_contains(skr_tile_box outer, skr_tile_box inner) {
  return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 &&
         outer.y1 >= inner.y1;
}

static inline skr_tile_box skr_tile_box_intersect(skr_tile_box a, skr_tile_box b) {
  return (skr_tile_box){SKR_MAX(a.x0, b.x0), SKR_MAX(a.y0, b.y0), SKR_MIN(a.x1, b.x1),
                        SKR_MIN(a.y1, b.y1)};
}
