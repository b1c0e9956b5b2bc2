// Turns the stroke-* properties into the canvas's skr_stroke. Every number is clamped to the range
// of float, since the canvas refuses a stroke that is not finite.
#include "svg/paint/paint.h"

#include <float.h>

// The factor by which pathLength scales distances along the path: the true length over the claimed
// one.
static double length_scale(skr_svg *svg, const skr_node *node, const skr_path *path) {
  double claimed = -1;
  if (!path || !skr_parse_number(skr_svg_get(svg, node, SKR_ATTR_PATH_LENGTH), &claimed) ||
      claimed < 0)
    return 1;
  return skr_clamp(skr_svg_path_length(svg, node, path) / claimed, 0, FLT_MAX);
}

// A dash array whose sum is zero means a solid stroke.
static skr_status add_dashes(skr_svg *svg, const skr_item *item, const skr_path *path,
                             skr_stroke *stroke) {
  const skr_line_style *line = item->style->line;
  const size_t count = line->dashes.count;
  SKR_TRY(skr_svg_charge(svg, count * sizeof(double) / SKR_BUILT_BYTES));
  SKR_TRY(skr_array_reserve(svg->env, &svg->dashes, count));
  const double scale = length_scale(svg, item->node, path);
  double *dashes = svg->dashes.items, sum = 0;
  for (size_t i = 0; i < count; i++) {
    const double dash = skr_scope_resolve(&item->scope, line->dashes.items[i], SKR_AXIS_DIAGONAL);
    sum += dashes[i] = skr_clamp(dash * scale, 0, FLT_MAX);
  }
  if (sum > 0) {
    const double offset = skr_scope_resolve(&item->scope, line->dash_offset, SKR_AXIS_DIAGONAL);
    stroke->dashes = dashes;
    stroke->dash_count = count;
    // With a pathLength of 0 the first dash never ends, and no offset can move it.
    stroke->dash_offset = scale < FLT_MAX ? skr_clamp(offset * scale, -FLT_MAX, FLT_MAX) : 0;
  }
  return SKR_OK;
}

skr_status skr_svg_resolve_stroke(skr_svg *svg, const skr_item *item, const skr_path *path,
                                  skr_stroke *stroke) {
  static const skr_cap caps[] = {[SKR_CSS_CAP_BUTT] = SKR_CAP_BUTT,
                                 [SKR_CSS_CAP_ROUND] = SKR_CAP_ROUND,
                                 [SKR_CSS_CAP_SQUARE] = SKR_CAP_SQUARE};
  static const skr_join joins[] = {[SKR_CSS_JOIN_MITER] = SKR_JOIN_MITER,
                                   [SKR_CSS_JOIN_ROUND] = SKR_JOIN_ROUND,
                                   [SKR_CSS_JOIN_BEVEL] = SKR_JOIN_BEVEL,
                                   [SKR_CSS_JOIN_MITER_CLIP] = SKR_JOIN_MITER_CLIP};
  const skr_style *style = item->style;
  const skr_line_style *line = style->line;
  *stroke = (skr_stroke){.miter_limit = skr_clamp(line->miter_limit, 1, FLT_MAX),
                         .cap = caps[line->cap],
                         .join = joins[line->join],
                         .non_scaling = style->effects->non_scaling_stroke};
  if (!skr_has_paint(&style->stroke) || style->hidden || item->scope.purpose == SKR_TO_CLIP)
    return SKR_OK;
  svg->scale_reads += stroke->non_scaling;
  stroke->width =
      skr_clamp(skr_scope_resolve(&item->scope, line->width, SKR_AXIS_DIAGONAL), 0, FLT_MAX);
  return line->dashes.count ? add_dashes(svg, item, path, stroke) : SKR_OK;
}

double skr_svg_mean_scale(const skr_svg *svg) {
  const skr_affine m = skr_canvas_get_transform(svg->canvas);
  return skr_clamp(sqrt((m.a * m.a + m.b * m.b + m.c * m.c + m.d * m.d) / 2), FLT_MIN, FLT_MAX);
}
