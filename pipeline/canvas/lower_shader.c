// Lowers a gradient or a pattern to the words that the render kernel shades with.
#include "canvas/pass.h"

#include <string.h>

// A pattern's tile is drawn into an image, unless it is large and few tiles show. One that is too
// long for an image would lose detail there, so far more of those count as few.
enum { LONGEST_TILE = 4096, SMALL_TILE_PIXELS = 1 << 20, FEW_TILES = 64, FEW_LONG_TILES = 1 << 14 };

static skr_status add_words(skr_pass *pass, const void *bytes, size_t size, uint32_t *at) {
  const size_t words = size / sizeof(uint32_t);
  if (pass->styles.shaders.count + words > pass->frame->heap_budget)
    return skr_fail(pass->frame->env, SKR_ERROR_MEMORY, "the gradients need over %zu MiB at once",
                    pass->frame->heap_budget >> 18);
  SKR_TRY(skr_array_reserve(pass->frame->env, &pass->styles.shaders, words));
  *at = (uint32_t)pass->styles.shaders.count;
  memcpy(pass->styles.shaders.items + *at, bytes, size);
  pass->styles.shaders.count += words;
  return SKR_OK;
}

static float to_float(double value) {
  return (float)skr_clamp(value, -1e18, 1e18);
}

static skr_status add_head(skr_pass *pass, uint32_t kind, uint32_t spread, uint32_t details,
                           skr_affine m, uint32_t *number) {
  const shader_head head = {kind,          spread,        details,
                            to_float(m.a), to_float(m.b), to_float(m.c),
                            to_float(m.d), to_float(m.e), to_float(m.f)};
  SKR_TRY(add_words(pass, &head, sizeof head, number));
  ++*number;
  return SKR_OK;
}

skr_status skr_add_image_shader(skr_pass *pass, device_image image, skr_affine inverse,
                                skr_spread spread, uint32_t sampling, uint32_t *number) {
  if (spread != SKR_SPREAD_PAD) { // float would lose the phase
    inverse.e = fmod(inverse.e, 2.0 * image.width);
    inverse.f = fmod(inverse.f, 2.0 * image.height);
  }
  const skr_affine shift = skr_translation(round(inverse.e), round(inverse.f));
  const double stretch =
      fabs(inverse.a - 1) + fabs(inverse.b) + fabs(inverse.c) + fabs(inverse.d - 1);
  if (stretch < 1e-8 && fabs(inverse.e - shift.e) + fabs(inverse.f - shift.f) < 1e-3 &&
      fabs(shift.e) + fabs(shift.f) < 1e7) {
    inverse = shift;
    sampling = SAMPLING_SHIFTED;
  }
  const image_shader shader = {image, sampling};
  uint32_t details = 0;
  SKR_TRY(add_words(pass, &shader, sizeof shader, &details));
  return add_head(pass, SHADER_IMAGE, spread, details, inverse, number);
}

skr_status skr_lower_image(skr_pass *pass, device_image image, skr_affine transform,
                           uint32_t *number) {
  skr_affine inverse;
  *number = 0;
  return skr_invert(transform, &inverse)
             ? skr_add_image_shader(pass, image, inverse, SKR_SPREAD_PAD, SAMPLING_BILINEAR, number)
             : SKR_OK;
}

// Finds what has been made of `source` at a size, or else a place to note it in. An image serves
// deeper passes too, and a gradient, which has no size, only its own. Deeper passes use the same
// table, so an entry is filled only when the making is done.
static skr_status find_made(skr_pass *pass, const void *source, uint32_t width, uint32_t height,
                            skr_made_shader **made, bool *found) {
  skr_frame *frame = pass->frame;
  if (!frame->made_shaders)
    frame->made_shaders = skr_alloc_zeroed(frame->env, SKR_MADE_SHADERS, sizeof **made);
  if (!frame->made_shaders)
    return skr_memory_failure(frame->env);
  const uint64_t hash =
      ((uintptr_t)source + width * 65537ULL + height) * 0x9e3779b97f4a7c15ULL >> 40;
  for (uint64_t probe = 0; probe < 8; probe++) {
    *made = &frame->made_shaders[(hash + probe) % SKR_MADE_SHADERS];
    const skr_made_shader *entry = *made;
    const bool live = entry->pass && entry->pass->serial == entry->serial;
    *found = live && (width || entry->pass == pass) && entry->source == source &&
             entry->image.width == width && entry->image.height == height;
    if (*found || !live)
      break;
  }
  return SKR_OK;
}

// Over a million pixels, float cannot tell one pixel's place along a gradient from the next one's.
// So the stops are measured in pixels from the pass's origin.
static skr_status lower_long_gradient(skr_pass *pass, const skr_recorded_shader *shader,
                                      skr_affine inverse, double length, uint32_t *number) {
  uint32_t details = 0;
  SKR_TRY(add_words(pass, &shader->gradient, sizeof shader->gradient, &details));
  for (uint32_t i = 0; i < shader->gradient.stop_count; i++) {
    gradient_stop stop = shader->stops[i];
    stop.offset = to_float((stop.offset - inverse.e) * length);
    stop.steepness = (float)(stop.steepness / length);
    SKR_TRY(add_words(pass, &stop, sizeof stop, &(uint32_t){0}));
  }
  return add_head(pass, SHADER_LINEAR, SKR_SPREAD_PAD, details,
                  (skr_affine){.a = inverse.a * length, .c = inverse.c * length}, number);
}

static skr_status lower_gradient(skr_pass *pass, const skr_recorded_shader *shader,
                                 skr_affine inverse, uint32_t *number) {
  const double length = 1 / (fabs(inverse.a) + fabs(inverse.c));
  if (shader->kind == SHADER_LINEAR && shader->spread == SKR_SPREAD_PAD && length > 1e6 &&
      length < 1e17)
    return lower_long_gradient(pass, shader, inverse, length, number);
  skr_made_shader *made = NULL;
  bool found = false;
  SKR_TRY(find_made(pass, shader->stops, 0, 0, &made, &found));
  if (!found) {
    uint32_t details = 0, stops = 0;
    SKR_TRY(add_words(pass, &shader->gradient, sizeof shader->gradient, &details));
    SKR_TRY(add_words(pass, shader->stops, shader->gradient.stop_count * sizeof(gradient_stop),
                      &stops));
    *made = (skr_made_shader){pass, pass->serial, shader->stops, {0}, details};
  }
  if (shader->kind == SHADER_LINEAR && shader->spread != SKR_SPREAD_PAD)
    inverse.e = fmod(inverse.e, 2); // float would lose the phase
  return add_head(pass, shader->kind, shader->spread, made->details, inverse, number);
}

static skr_point tile_pixels(skr_rect tile, skr_affine transform) {
  return (skr_point){(tile.x1 - tile.x0) * hypot(transform.a, transform.b),
                     (tile.y1 - tile.y0) * hypot(transform.c, transform.d)};
}

// The tile is stretched a little to a whole number of pixels, and sampling undoes that exactly, so
// the pattern does not drift.
static skr_status lower_pattern(skr_pass *pass, const skr_recorded_shader *shader,
                                skr_affine transform, skr_affine inverse, uint32_t *number) {
  skr_frame *frame = pass->frame;
  const skr_rect tile = shader->tile;
  if (skr_rect_empty(tile))
    return SKR_OK;
  const skr_point size = tile_pixels(tile, transform);
  const uint32_t width = (uint32_t)skr_clamp(round(size.x), 1, LONGEST_TILE);
  const uint32_t height = (uint32_t)skr_clamp(round(size.y), 1, LONGEST_TILE);
  const skr_affine to_image =
      skr_concat(skr_scaling(width / (tile.x1 - tile.x0), height / (tile.y1 - tile.y0)),
                 skr_translation(-tile.x0, -tile.y0));
  skr_made_shader *made = NULL;
  bool found = false;
  SKR_TRY(find_made(pass, shader, width, height, &made, &found));
  if (!found) {
    device_image image;
    skr_content content;
    SKR_TRY(skr_frame_image(frame, width, height, PIXELS_RGBA8, &image));
    SKR_TRY(skr_frame_fragment(frame, shader->fragment, &content));
    SKR_TRY(skr_frame_draw(frame, &content, to_image, &image));
    *made = (skr_made_shader){pass, pass->serial, shader, image, 0};
  }
  return skr_add_image_shader(pass, made->image, skr_concat(to_image, inverse), SKR_SPREAD_REPEAT,
                              SAMPLING_BILINEAR, number);
}

skr_status skr_lower_shader(skr_pass *pass, const skr_recorded_shader *shader,
                            const skr_cursor *cursor, uint32_t *number) {
  const skr_affine transform = cursor->transform;
  skr_affine inverse;
  *number = 0;
  if (!skr_invert(transform, &inverse))
    return SKR_OK;
  if (shader->kind != SHADER_IMAGE)
    return lower_gradient(pass, shader, inverse, number);
  return shader->image ? skr_lower_bitmap(pass, shader, cursor, inverse, number)
                       : lower_pattern(pass, shader, transform, inverse, number);
}

// The columns and rows of the tiles that reach into `area`.
static skr_rect tiles_in(skr_rect tile, skr_affine transform, skr_rect area) {
  const skr_affine unit = {tile.x1 - tile.x0, 0, 0, tile.y1 - tile.y0, tile.x0, tile.y0};
  skr_affine inverse;
  return skr_invert(skr_concat(transform, unit), &inverse)
             ? skr_rect_round_out(skr_map_rect(inverse, area))
             : SKR_ALL_RECT;
}

bool skr_pattern_is_large(const skr_recorded_shader *shader, skr_affine transform, skr_rect area) {
  if (!shader->fragment || skr_rect_empty(shader->tile))
    return false;
  const skr_point size = tile_pixels(shader->tile, transform);
  const skr_rect tiles = tiles_in(shader->tile, transform, area);
  const bool too_long = skr_max(size.x, size.y) > LONGEST_TILE;
  return (too_long || size.x * size.y > SMALL_TILE_PIXELS) && !skr_rect_empty(tiles) &&
         (tiles.x1 - tiles.x0) * (tiles.y1 - tiles.y0) <= (too_long ? FEW_LONG_TILES : FEW_TILES);
}

// Stretches an upright tile to the nearest whole pixels, so that a drawing that ends at its border
// covers all of the pixels there.
static skr_affine snapped(skr_affine transform, skr_rect tile) {
  enum { LEAST_SIDE = 16 };
  const skr_rect box = skr_map_rect(transform, tile);
  const bool upright =
      (transform.b == 0 && transform.c == 0) || (transform.a == 0 && transform.d == 0);
  if (!upright || skr_min(box.x1 - box.x0, box.y1 - box.y0) < LEAST_SIDE)
    return transform;
  const double x = (round(box.x1) - round(box.x0)) / (box.x1 - box.x0);
  const double y = (round(box.y1) - round(box.y0)) / (box.y1 - box.y0);
  return skr_concat(
      (skr_affine){x, 0, 0, y, round(box.x0) - box.x0 * x, round(box.y0) - box.y0 * y}, transform);
}

// Tiles are added up, so those that share a pixel leave no seam in it. One whose drawing spills
// over gets a crisp clip, and then every pixel belongs to just one.
static skr_status begin_tile(skr_pass *pass, const skr_recorded_shader *shader,
                             skr_cursor *cursor) {
  const skr_rect tile = shader->tile;
  const skr_rect drawn = skr_node_bounds(&pass->frame->picture->nodes.items[shader->fragment - 1]);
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

skr_status skr_lower_tiles(skr_pass *pass, const skr_recorded_shader *shader,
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
