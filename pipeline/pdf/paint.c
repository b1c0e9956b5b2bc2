// A shape's paint as a source for Cairo. Colours and patterns are here; gradient.c and image.c have
// the rest.
#include "pdf/writer.h"

// Cairo takes a tile only in whole units, so it is recorded with this many on its longer side.
enum { TILE_UNITS = 1024 };

skr_color skr_pdf_color(const skr_pdf_target *target, skr_color color) {
  if (!target->luminance_as_alpha)
    return color;
  const float luminance = 0.2125F * color.r + 0.7154F * color.g + 0.0721F * color.b;
  return (skr_color){1, 1, 1, color.a * luminance};
}

cairo_pattern_t *skr_pdf_place(cairo_pattern_t *source, skr_affine transform) {
  skr_affine inverse;
  if (!skr_invert(transform, &inverse) || !skr_affine_usable(inverse)) {
    cairo_pattern_destroy(source);
    return NULL;
  }
  const cairo_matrix_t matrix = skr_cairo_matrix(inverse);
  cairo_pattern_set_matrix(source, &matrix);
  return source;
}

// ---- Patterns

// What a recorded tile depends on. Its bytes are a key, so it has no padding.
typedef struct tile_key {
  const skr_picture *picture;
  uint64_t first;
  skr_rect tile;
  double pixels_per_unit;
} tile_key;

static skr_status record_tile(skr_pdf_target tile, skr_nodes nodes, cairo_surface_t **surface) {
  *surface = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA,
                                            &(cairo_rectangle_t){0, 0, tile.area.x1, tile.area.y1});
  tile.cairo = cairo_create(*surface);
  skr_pdf_clip_rect(tile.cairo, tile.area);
  skr_status status = skr_pdf_draw_isolated(&tile, nodes);
  if (status == SKR_OK)
    status = skr_pdf_check(tile.pdf, cairo_status(tile.cairo));
  cairo_destroy(tile.cairo);
  return status;
}

// Shapes share a tile if they show it within a factor of two of the same size.
static skr_status pattern_source(const skr_pdf_target *target, const skr_node_info *shape,
                                 cairo_pattern_t **source) {
  const skr_rect tile = shape->tile;
  const double width = tile.x1 - tile.x0, height = tile.y1 - tile.y0;
  const double longer = skr_max(width, height);
  const skr_rect units = {0, 0, ceil(width / longer * TILE_UNITS),
                          ceil(height / longer * TILE_UNITS)};
  const skr_affine from_units = {width / units.x1, 0, 0, height / units.y1, tile.x0, tile.y0};
  const skr_affine placed = skr_concat(shape->shader_transform, from_units);
  skr_nodes nodes = shape->pattern;
  if (!skr_invert(from_units, &nodes.transform) || !skr_affine_usable(placed))
    return SKR_OK;
  const tile_key key = {.picture = nodes.picture,
                        .first = nodes.first,
                        .tile = tile,
                        .pixels_per_unit =
                            exp2(ceil(log2(target->pixels_per_unit * skr_largest_scale(placed))))};
  cairo_surface_t **surface = skr_pdf_cached_surface(target->pdf, SKR_KEY_OF(key));
  if (!surface)
    return skr_memory_failure(target->pdf->env);
  if (!*surface)
    SKR_TRY(record_tile(
        (skr_pdf_target){.pdf = target->pdf, .area = units, .pixels_per_unit = key.pixels_per_unit},
        nodes, surface));
  *source = cairo_pattern_create_for_surface(*surface);
  cairo_pattern_set_extend(*source, CAIRO_EXTEND_REPEAT);
  *source = skr_pdf_place(*source, placed);
  return SKR_OK;
}

skr_status skr_pdf_paint(const skr_pdf_target *target, const skr_node_info *shape,
                         cairo_pattern_t **source, double *opacity) {
  *source = NULL;
  *opacity = shape->image || shape->pattern.picture ? shape->color.a : 1;
  if (shape->image)
    return skr_pdf_image_source(target->pdf, shape, source);
  if (shape->pattern.picture)
    return pattern_source(target, shape, source);
  if (shape->gradient) {
    *source = skr_pdf_gradient(target, shape);
    return skr_pdf_charge(target->pdf, shape->gradient->stop_count * 64);
  }
  const skr_color color = skr_pdf_color(target, shape->color);
  *source = cairo_pattern_create_rgba(color.r, color.g, color.b, color.a);
  return SKR_OK;
}
