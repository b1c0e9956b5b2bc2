// Turns the fill and stroke properties into the canvas's paints and strokes.
#include "svg/paint/paint.h"

#include "svg/foreign.h"

#include <float.h>

// Follows context-fill and context-stroke outwards. `*host` becomes the host whose paint the result
// is, or NULL for the item's own. NULL is no paint.
static const skr_ink *find_ink(skr_svg *svg, const skr_item *item, skr_paint_step step,
                               skr_host **host) {
  const skr_ink *ink = step == SKR_STEP_FILL ? &item->style->fill : &item->style->stroke;
  *host = NULL;
  while (!ink->server && ink->kind >= SKR_INK_CONTEXT_FILL) {
    svg->host_reads++;
    *host = item->scope.host;
    if (!*host)
      return NULL;
    item = (*host)->item;
    ink = ink->kind == SKR_INK_CONTEXT_FILL ? &item->style->fill : &item->style->stroke;
  }
  return ink->server || ink->kind == SKR_INK_COLOR ? ink : NULL;
}

bool skr_svg_plain_color(skr_svg *svg, const skr_item *item, skr_paint_step step,
                         skr_color *color) {
  skr_host *host = NULL;
  const skr_ink *ink = find_ink(svg, item, step, &host);
  *color = ink ? ink->color : (skr_color){0};
  return !ink || !ink->server;
}

// A host's server lies in the host's user space, and is fitted to the host's box.
static skr_status move_to_host(skr_svg *svg, skr_host *host, skr_paint_request *request) {
  if (!host->measured) {
    skr_extent extent;
    skr_svg *owner = skr_svg_go_to_owner(svg, host->item->node);
    SKR_TRY(
        skr_svg_return(svg, owner, skr_svg_measure(owner, host->item, SKR_WANT_GEOMETRY, &extent)));
    host->box = extent.geometry;
    host->measured = true;
  }
  skr_affine from_canvas = {0};
  skr_invert(skr_canvas_get_transform(svg->canvas), &from_canvas);
  request->box = host->box;
  request->to_user = skr_concat(request->to_user, skr_concat(from_canvas, host->transform));
  return SKR_OK;
}

static skr_status ask_server(skr_svg *svg, const skr_ink *ink, skr_paint_request *request) {
  const skr_node *server = ink->server->target;
  const skr_tag tag = server ? server->tag : SKR_TAG_UNKNOWN;
  if (tag == SKR_TAG_LINEAR_GRADIENT || tag == SKR_TAG_RADIAL_GRADIENT)
    SKR_TRY(skr_svg_gradient(svg, server, request));
  else if (tag == SKR_TAG_PATTERN)
    SKR_TRY(skr_svg_pattern(svg, server, request));
  else if (!server && (!ink->has_fallback || *ink->server->url != '#')) // browsers read other files
    skr_svg_warn_missing(svg, request->origin, ink->server->url);
  else if (!ink->has_fallback)
    skr_tree_warn(svg->tree, request->origin, "\"%.200s\" is neither a gradient nor a pattern",
                  ink->server->url);
  if (!request->served && ink->has_fallback && ink->kind == SKR_INK_COLOR)
    request->color = ink->color;
  return SKR_OK;
}

skr_status skr_svg_resolve_paint(skr_svg *svg, const skr_item *item, skr_paint_step step,
                                 skr_rect box, const skr_affine *placement, skr_paint *paint) {
  const skr_style *style = item->style;
  *paint = (skr_paint){.crisp = style->crisp};
  if (style->hidden || item->scope.purpose != SKR_TO_DRAW) {
    paint->color.a = !style->hidden && item->scope.purpose == SKR_TO_CLIP && step == SKR_STEP_FILL;
    return SKR_OK;
  }
  skr_host *host = NULL;
  const skr_ink *ink = find_ink(svg, item, step, &host);
  if (ink && ink->server) {
    skr_paint_request request = {.origin = item->node, .box = box, .to_user = SKR_IDENTITY};
    if (placement && !skr_invert(*placement, &request.to_user))
      return SKR_OK;
    if (host)
      SKR_TRY(move_to_host(svg, host, &request));
    skr_svg *owner = skr_svg_go_to_owner(svg, ink->server->target);
    SKR_TRY(skr_svg_return(svg, owner, ask_server(owner, ink, &request)));
    paint->color = request.color;
    paint->shader = request.shader;
  } else if (ink) {
    paint->color = ink->color;
  }
  paint->color.a *= step == SKR_STEP_FILL ? style->fill_opacity : style->stroke_opacity;
  return SKR_OK;
}

// What pathLength multiplies distances along the path by.
static double length_scale(skr_svg *svg, const skr_node *node, const skr_path *path) {
  double claimed = -1;
  if (!path || !skr_parse_number(skr_svg_get(svg, node, SKR_ATTR_PATH_LENGTH), &claimed) ||
      claimed < 0)
    return 1;
  return skr_clamp(skr_svg_path_length(svg, node, path) / claimed, 0, FLT_MAX);
}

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
    stroke->dash_offset = skr_clamp(offset * scale, -FLT_MAX, FLT_MAX);
  }
  return SKR_OK;
}

static bool has_ink(const skr_ink *ink) {
  return ink->server || ink->kind != SKR_INK_NONE;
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
  if (!has_ink(&style->stroke) || style->hidden || item->scope.purpose == SKR_TO_CLIP)
    return SKR_OK;
  stroke->width =
      skr_clamp(skr_scope_resolve(&item->scope, line->width, SKR_AXIS_DIAGONAL), 0, FLT_MAX);
  return line->dashes.count ? add_dashes(svg, item, path, stroke) : SKR_OK;
}

double skr_svg_mean_scale(const skr_svg *svg) {
  const skr_affine m = skr_canvas_get_transform(svg->canvas);
  return skr_clamp(sqrt((m.a * m.a + m.b * m.b + m.c * m.c + m.d * m.d) / 2), FLT_MIN, FLT_MAX);
}

skr_status skr_svg_paint_step(skr_svg *svg, const skr_item *item, skr_paint_step step,
                              const skr_path *path, skr_rect box) {
  if (step == SKR_STEP_STROKE && !has_ink(&item->style->stroke))
    return SKR_OK;
  skr_paint paint;
  SKR_TRY(skr_svg_resolve_paint(svg, item, step, box, NULL, &paint));
  if (paint.color.a <= 0)
    return SKR_OK;
  if (step == SKR_STEP_FILL)
    return item->node->tag == SKR_TAG_LINE
               ? SKR_OK
               : skr_canvas_fill(svg->canvas, path, skr_item_fill_rule(item), &paint);
  skr_stroke stroke;
  SKR_TRY(skr_svg_resolve_stroke(svg, item, path, &stroke));
  // Chromium has exact ways to draw a frame and a plain line.
  const bool plain_line =
      item->node->tag == SKR_TAG_LINE && stroke.cap == SKR_CAP_BUTT && !stroke.dash_count;
  paint.hinted = item->node->tag != SKR_TAG_RECT && !plain_line;
  return stroke.width > 0 ? skr_canvas_stroke(svg->canvas, path, &stroke, &paint) : SKR_OK;
}

skr_status skr_svg_paint_path(skr_svg *svg, const skr_item *item, const skr_path *path,
                              skr_rect box) {
  const uint8_t *order = item->style->line->paint_order;
  for (int i = 0; i < 3; i++)
    if (order[i] != SKR_STEP_MARKERS)
      SKR_TRY(skr_svg_paint_step(svg, item, order[i], path, box));
  return SKR_OK;
}
