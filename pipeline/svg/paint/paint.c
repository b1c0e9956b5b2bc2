// Turns the fill and stroke properties into the canvas's paints, and paints paths with them. A
// value may be a colour, a paint server with a fallback colour, or the paint of the context
// element.
#include "svg/paint/paint.h"

#include "svg/external.h"

// The item's fill or stroke, with context-fill and context-stroke followed outwards; NULL for no
// paint. `*context` becomes the context element that the paint belongs to, or NULL if it is the
// item's own.
static const skr_css_paint *find_styled_paint(skr_svg *svg, const skr_item *item,
                                              skr_paint_step step, skr_context_element **context) {
  const skr_css_paint *styled = step == SKR_STEP_FILL ? &item->style->fill : &item->style->stroke;
  *context = NULL;
  while (!styled->server && styled->kind >= SKR_CSS_PAINT_CONTEXT_FILL) {
    svg->context_paint_reads++;
    *context = item->scope.context_element;
    if (!*context)
      return NULL;
    item = (*context)->item;
    styled = styled->kind == SKR_CSS_PAINT_CONTEXT_FILL ? &item->style->fill : &item->style->stroke;
  }
  return styled->server || styled->kind == SKR_CSS_PAINT_COLOR ? styled : NULL;
}

bool skr_svg_paint_color(skr_svg *svg, const skr_item *item, skr_paint_step step,
                         skr_color *color) {
  skr_context_element *context = NULL;
  const skr_css_paint *styled = find_styled_paint(svg, item, step, &context);
  *color = styled ? styled->color : (skr_color){0};
  return !styled || !styled->server;
}

// A context element's paint server lies in that element's user space, and is fitted to its box. A
// use element's box is unknown while its content is being drawn, so it is measured when first
// needed.
static skr_status fit_to_context(skr_svg *svg, skr_context_element *context,
                                 skr_paint_request *request) {
  if (!context->has_box) {
    skr_extent extent;
    skr_svg *owner = skr_svg_enter_owner(svg, context->item->node);
    SKR_TRY(skr_svg_leave_owner(svg, owner,
                                skr_svg_measure(owner, context->item, SKR_WANT_GEOMETRY, &extent)));
    context->box = extent.geometry;
    context->has_box = true;
  }
  skr_affine from_canvas = {0};
  skr_invert(skr_canvas_get_transform(svg->canvas), &from_canvas);
  request->box = context->box;
  request->to_user = skr_concat(request->to_user, skr_concat(from_canvas, context->transform));
  return SKR_OK;
}

// Asks the paint server, and falls back on the colour after the url() if there is no answer. A
// broken link with such a colour is the author's intent, and gives no warning. A link to another
// file does warn, since a browser might have followed it.
static skr_status ask_server(skr_svg *svg, const skr_css_paint *styled,
                             skr_paint_request *request) {
  const skr_node *server = styled->server->target;
  const skr_tag tag = server ? server->tag : SKR_TAG_UNKNOWN;
  if (tag == SKR_TAG_LINEAR_GRADIENT || tag == SKR_TAG_RADIAL_GRADIENT)
    SKR_TRY(skr_svg_gradient_paint(svg, server, request));
  else if (tag == SKR_TAG_PATTERN)
    SKR_TRY(skr_svg_pattern_paint(svg, server, request));
  else if (!server && (!styled->has_fallback || *styled->server->url != '#'))
    skr_svg_warn_missing(svg, request->origin, styled->server->url);
  else if (!styled->has_fallback)
    skr_tree_warn(svg->tree, request->origin, "\"%.200s\" is neither a gradient nor a pattern",
                  styled->server->url);
  if (!request->answered && styled->has_fallback && styled->kind == SKR_CSS_PAINT_COLOR)
    request->color = styled->color;
  return SKR_OK;
}

skr_status skr_svg_resolve_paint(skr_svg *svg, const skr_item *item, skr_paint_step step,
                                 skr_rect box, const skr_affine *placement, skr_paint *paint) {
  const skr_style *style = item->style;
  *paint = (skr_paint){.crisp = style->crisp};
  if (style->hidden || item->scope.purpose != SKR_TO_DRAW) {
    // In a clip path, the fill of a visible shape is opaque. Nothing else is painted.
    paint->color.a = !style->hidden && item->scope.purpose == SKR_TO_CLIP && step == SKR_STEP_FILL;
    return SKR_OK;
  }
  skr_context_element *context = NULL;
  const skr_css_paint *styled = find_styled_paint(svg, item, step, &context);
  if (styled && styled->server) {
    skr_paint_request request = {.origin = item->node, .box = box, .to_user = SKR_IDENTITY};
    if (placement && !skr_invert(*placement, &request.to_user))
      return SKR_OK;
    if (context)
      SKR_TRY(fit_to_context(svg, context, &request));
    skr_svg *owner = skr_svg_enter_owner(svg, styled->server->target);
    SKR_TRY(skr_svg_leave_owner(svg, owner, ask_server(owner, styled, &request)));
    paint->color = request.color;
    paint->shader = request.shader;
  } else if (styled) {
    paint->color = styled->color;
  }
  paint->color.a *= step == SKR_STEP_FILL ? style->fill_opacity : style->stroke_opacity;
  return SKR_OK;
}

skr_status skr_svg_paint_step(skr_svg *svg, const skr_item *item, skr_paint_step step,
                              const skr_path *path, skr_rect box) {
  if (step == SKR_STEP_STROKE && !skr_has_paint(&item->style->stroke))
    return SKR_OK;
  skr_paint paint;
  SKR_TRY(skr_svg_resolve_paint(svg, item, step, box, NULL, &paint));
  if (paint.color.a <= 0)
    return SKR_OK;
  const skr_fill_rule rule =
      item->scope.purpose == SKR_TO_CLIP ? item->style->clip_rule : item->style->fill_rule;
  if (step == SKR_STEP_FILL)
    return item->node->tag == SKR_TAG_LINE ? SKR_OK
                                           : skr_canvas_fill(svg->canvas, path, rule, &paint);
  skr_stroke stroke;
  SKR_TRY(skr_svg_resolve_stroke(svg, item, path, &stroke));
  // Chromium draws a rect and a plain line exactly, and snaps the edges of other strokes to quarter
  // pixels. Hinting does the same.
  const bool plain_line =
      item->node->tag == SKR_TAG_LINE && stroke.cap == SKR_CAP_BUTT && !stroke.dash_count;
  paint.hinted = item->node->tag != SKR_TAG_RECT && !plain_line;
  return stroke.width > 0 ? skr_canvas_stroke(svg->canvas, path, &stroke, &paint) : SKR_OK;
}

skr_status skr_svg_paint_path(skr_svg *svg, const skr_item *item, const skr_path *path,
                              skr_rect box) {
  const skr_line_style *line = item->style->line;
  for (size_t i = 0; i < SKR_COUNT_OF(line->paint_order); i++)
    if (line->paint_order[i] != SKR_STEP_MARKERS)
      SKR_TRY(skr_svg_paint_step(svg, item, line->paint_order[i], path, box));
  return SKR_OK;
}
