// Lowers a pattern. Its tile is drawn into an image that the render kernel repeats, unless the tile
// is large and few copies show: those are lowered as shapes, which stay sharp at any zoom.
#include "draw/pass.h"

// A tile's image has at most this many pixels on a side, or if it is narrow, this many in all.
enum { MAX_TILE_SIDE = 4096, SMALL_TILE_PIXELS = 1 << 20 };

// How many copies count as few. A tile that is too long for an image would lose detail there, so
// far more of those do.
enum { FEW_TILES = 64, FEW_LONG_TILES = 1 << 14 };

// All that the pixels of a tile depend on.
typedef struct tile_key {
  skr_image_key head;
  skr_rect tile;
  double overdraw;
  uint32_t width, height;
  uint64_t antialias;
} tile_key;

static skr_point tile_pixels(skr_rect tile, skr_affine transform) {
  return (skr_point){(tile.x1 - tile.x0) * hypot(transform.a, transform.b),
                     (tile.y1 - tile.y0) * hypot(transform.c, transform.d)};
}

static double longest_side(skr_point size) {
  const double narrow = skr_max(skr_min(size.x, size.y), 1);
  return skr_clamp(floor(SMALL_TILE_PIXELS / narrow), MAX_TILE_SIDE, SKR_LONGEST_SIDE);
}

// The tile is stretched a little to a whole number of pixels, and sampling undoes that exactly, so
// the pattern does not drift.
skr_status skr_lower_pattern(skr_pass *pass, const skr_scene_shader *shader,
                             const skr_cursor *cursor, skr_affine inverse, uint32_t *number) {
  skr_renderer *renderer = pass->renderer;
  skr_resident *resident = cursor->resident;
  const skr_rect tile = shader->tile;
  if (skr_rect_empty(tile))
    return SKR_OK;
  const skr_point size = tile_pixels(tile, cursor->transform);
  const tile_key key = {
      .head = {.resident = resident->serial, .kind = SKR_PATTERN_TILE, .index = shader->fragment},
      .tile = tile,
      .overdraw = renderer->filter_overdraw,
      .width = (uint32_t)skr_clamp(round(size.x), 1, longest_side(size)),
      .height = (uint32_t)skr_clamp(round(size.y), 1, longest_side(size)),
      .antialias = renderer->antialias};
  const skr_affine to_image =
      skr_concat(skr_scaling(key.width / (tile.x1 - tile.x0), key.height / (tile.y1 - tile.y0)),
                 skr_translation(-tile.x0, -tile.y0));
  skr_cached_image *cached = NULL;
  SKR_TRY(skr_find_image(pass, &key.head, sizeof key, &cached));
  if (!cached) {
    device_image image;
    SKR_TRY(skr_heap_take_image(&renderer->heap, key.width, key.height, &image));
    SKR_TRY(skr_add_image(pass, &key.head, sizeof key, image, &cached));
    SKR_TRY(skr_draw_inner_pass(renderer, resident, shader->fragment,
                                skr_fragment_node(resident->picture, shader->fragment)->group.end,
                                to_image, image));
  }
  return skr_add_image_shader(pass, cached->image, skr_concat(to_image, inverse), SKR_SPREAD_REPEAT,
                              SAMPLING_BILINEAR, number);
}

// The columns and rows of the tiles that reach into `area`.
static skr_rect tiles_in(skr_rect tile, skr_affine transform, skr_rect area) {
  const skr_affine unit = {tile.x1 - tile.x0, 0, 0, tile.y1 - tile.y0, tile.x0, tile.y0};
  skr_affine inverse;
  return skr_invert(skr_concat(transform, unit), &inverse)
             ? skr_rect_round_out(skr_map_rect(inverse, area))
             : SKR_ALL_RECT;
}

bool skr_pattern_is_large(const skr_scene_shader *shader, const skr_cursor *cursor) {
  if (!shader->fragment || skr_rect_empty(shader->tile))
    return false;
  const skr_point size = tile_pixels(shader->tile, cursor->transform);
  const skr_rect tiles = tiles_in(shader->tile, cursor->transform, cursor->area);
  const bool too_long = skr_max(size.x, size.y) > longest_side(size);
  return (too_long || size.x * size.y > SMALL_TILE_PIXELS) && !skr_rect_empty(tiles) &&
         (tiles.x1 - tiles.x0) * (tiles.y1 - tiles.y0) <= (too_long ? FEW_LONG_TILES : FEW_TILES);
}

// Stretches an upright tile to the nearest whole pixels, so that a drawing that ends at its border
// covers all of the pixels there.
static skr_affine snapped(skr_affine transform, skr_rect tile) {
  enum { MIN_SIDE = 16 }; // a smaller tile would be visibly distorted
  const skr_rect box = skr_map_rect(transform, tile);
  const bool upright =
      (transform.b == 0 && transform.c == 0) || (transform.a == 0 && transform.d == 0);
  if (!upright || skr_min(box.x1 - box.x0, box.y1 - box.y0) < MIN_SIDE)
    return transform;
  const double x = (round(box.x1) - round(box.x0)) / (box.x1 - box.x0);
  const double y = (round(box.y1) - round(box.y0)) / (box.y1 - box.y0);
  return skr_concat(
      (skr_affine){x, 0, 0, y, round(box.x0) - box.x0 * x, round(box.y0) - box.y0 * y}, transform);
}

// Tiles are added up, so those that share a pixel leave no seam in it. One whose drawing spills
// over gets a crisp clip, and then every pixel belongs to just one.
static skr_status begin_tile(skr_pass *pass, const skr_scene_shader *shader, skr_cursor *cursor) {
  const skr_rect tile = shader->tile;
  const skr_rect drawn =
      skr_node_box(skr_fragment_node(cursor->resident->picture, shader->fragment));
  const double slack = 0.01 / skr_largest_scale(cursor->transform);
  style_group group = {.opacity = 1, .flags = GROUP_ISOLATES};
  if (skr_rect_contains(skr_rect_grow(tile, slack, slack), drawn)) {
    group.blend = SKR_BLEND_PLUS;
    return skr_lower_begin_group(pass, cursor, group);
  }
  cursor->transform = snapped(cursor->transform, tile);
  SKR_TRY(skr_lower_begin_mask(pass, cursor));
  SKR_TRY(skr_lower_rect(pass, tile, KEY_CRISP, SKR_OPAQUE_LAYER, cursor));
  return skr_lower_begin_masked(pass, cursor, group);
}

skr_status skr_lower_tiles(skr_pass *pass, const skr_scene_shader *shader,
                           const skr_cursor *cursor) {
  const skr_rect tile = shader->tile, tiles = tiles_in(tile, cursor->transform, cursor->area);
  const int columns = (int)(tiles.x1 - tiles.x0), rows = (int)(tiles.y1 - tiles.y0);
  for (int row = 0; row < rows; row++) {
    for (int column = 0; column < columns; column++) {
      skr_cursor inside = *cursor;
      inside.transform =
          skr_concat(cursor->transform, skr_translation((tiles.x0 + column) * (tile.x1 - tile.x0),
                                                        (tiles.y0 + row) * (tile.y1 - tile.y0)));
      inside.area =
          skr_rect_intersect(skr_rect_round_out(skr_map_rect(inside.transform, tile)), inside.area);
      SKR_TRY(begin_tile(pass, shader, &inside));
      SKR_TRY(skr_lower_fragment(pass, shader->fragment, &inside));
      skr_lower_end(pass, &inside);
    }
  }
  return SKR_OK;
}
