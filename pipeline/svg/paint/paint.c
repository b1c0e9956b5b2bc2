// Turns the fill and stroke properties into the canvas's paints, and paints paths with them. A
// value may be a colour, a paint server with a fallback colour, or the paint of the context
// element.
#include "svg/paint/paint.h"

#include "svg/external.h"

// A fill or a stroke, with context-fill and context-stroke followed outwards.
typedef struct found_paint {
  const skr_css_paint *styled;  // NULL for no paint
  skr_context_element *context; // that the paint belongs to, or NULL if it is the item's own
  skr_color color;
} found_paint;

// A context element's currentColor is a keyword still, so it stands for the item's own colour.
static found_paint find_styled_paint(skr_svg *svg, const skr_item *item, skr_paint_step step) {
  found_paint found = {0};
  const skr_style *style = item->style;
  const skr_css_paint *styled = step == SKR_STEP_FILL ? &style->fill : &style->stroke;
  while (!styled->server && styled->kind >= SKR_CSS_PAINT_CONTEXT_FILL) {
    svg->context_paint_reads++;
    found.context = (found.context ? found.context->item : item)->scope.context_element;
    if (!found.context)
      return found;
    style = found.context->item->style;
    styled = styled->kind == SKR_CSS_PAINT_CONTEXT_FILL ? &style->fill : &style->stroke;
  }
  if (!styled->server && styled->kind != SKR_CSS_PAINT_COLOR)
    return found;
  found.styled = styled;
  found.color = found.context && found.context->target && styled->is_current_color
                    ? item->style->color
                    : styled->color;
  return found;
}

bool skr_svg_paint_color(skr_svg *svg, const skr_item *item, skr_paint_step step,
                         skr_color *color) {
  const found_paint found = find_styled_paint(svg, item, step);
  *color = found.color;
  return !found.styled || !found.styled->server;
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

// A broken link with a fallback colour is the author's intent, and gives no warning.
static skr_status ask_server(skr_svg *svg, const skr_link *link, bool has_fallback,
                             skr_paint_request *request) {
  const skr_node *server = link->target;
  const skr_tag tag = server ? server->tag : SKR_TAG_UNKNOWN;
  if (tag == SKR_TAG_LINEAR_GRADIENT || tag == SKR_TAG_RADIAL_GRADIENT)
    return skr_svg_gradient_paint(svg, server, request);
  if (tag == SKR_TAG_PATTERN)
    return skr_svg_pattern_paint(svg, server, request);
  if (!server && (!has_fallback || *link->url != '#'))
    skr_svg_warn_missing(svg, request->origin, link->url);
  else if (!has_fallback)
    skr_tree_warn(svg->tree, request->origin, "\"%.200s\" is neither a gradient nor a pattern",
                  link->url);
  return SKR_OK;
}

static skr_status visit_server(skr_svg *svg, const skr_css_paint *styled,
                               skr_paint_request *request) {
  skr_visit visit;
  SKR_TRY(skr_svg_visit(svg, request->origin, styled->server, &visit));
  if (!visit.link)
    return SKR_OK;
  request->origin = visit.origin;
  return skr_svg_end_visit(&visit,
                           ask_server(visit.svg, visit.link, styled->has_fallback, request));
}

// An element of the document that has a link. An element of another file may have taken the link
// from its context element.
static const skr_node *holder_of(const skr_item *item, const skr_link *link) {
  const skr_node *holder = item->node;
  for (const skr_context_element *outer = item->scope.context_element; outer && !link->target;
       outer = outer->item->scope.context_element)
    if (outer->item->style->fill.server == link || outer->item->style->stroke.server == link)
      holder = outer->item->node;
  return link->target ? link->target : holder;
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
  const found_paint found = find_styled_paint(svg, item, step);
  const skr_css_paint *styled = found.styled;
  paint->color = found.color;
  if (styled && styled->server) {
    skr_paint_request request = {.origin = item->node, .box = box, .to_user = SKR_IDENTITY};
    paint->color = (skr_color){0};
    if (placement && !skr_invert(*placement, &request.to_user))
      return SKR_OK;
    if (found.context)
      SKR_TRY(fit_to_context(svg, found.context, &request));
    skr_svg *owner = svg->outer ? skr_svg_enter_owner(svg, holder_of(item, styled->server)) : svg;
    SKR_TRY(skr_svg_leave_owner(svg, owner, visit_server(owner, styled, &request)));
    const bool falls_back =
        !request.answered && styled->has_fallback && styled->kind == SKR_CSS_PAINT_COLOR;
    paint->color = falls_back ? found.color : request.color;
    paint->shader = request.shader;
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
