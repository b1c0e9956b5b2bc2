// The filter property: a list of CSS functions, such as blur(), and references to filter elements.
// Each takes the result of the one before it, so all are added to one builder.
#include "svg/filter/graph.h"

#include "svg/external.h"

// Even the smallest filter needs a rendering pass, an image and kernel launches of its own.
enum { INSTANCES_PER_FILTER = 32 };

static skr_status add_element(const skr_visit *visit, const skr_item *item, skr_rect box,
                              skr_filter_builder *builder) {
  skr_svg *svg = visit->svg;
  const skr_link *link = visit->link;
  const skr_node *node = link->target;
  if (!node || node->tag != SKR_TAG_FILTER) {
    skr_tree_warn(svg->tree, visit->origin, "'%.200s' is not a filter, and is ignored", link->url);
    return SKR_OK;
  }
  // An feImage may draw an element that has this same filter.
  if (skr_references_include(svg->filters, node)) {
    skr_tree_warn(svg->tree, visit->origin,
                  "filter '%.200s' refers to itself, and is ignored there", link->url);
    return SKR_OK;
  }
  const skr_reference reference = {.target = node, .outer = svg->filters};
  svg->filters = &reference;
  const skr_status status = skr_svg_add_filter_element(svg, item, node, box, builder);
  svg->filters = reference.outer;
  return status;
}

static skr_status add_reference(skr_svg *svg, const skr_item *item, const skr_link *link,
                                skr_rect box, skr_filter_builder *builder) {
  skr_visit visit;
  SKR_TRY(skr_svg_visit(svg, item->node, link, &visit));
  return visit.link ? skr_svg_end_visit(&visit, add_element(&visit, item, box, builder)) : SKR_OK;
}

static skr_status add_function(skr_svg *svg, const skr_item *item, const skr_css_filter *function,
                               skr_rect box, skr_filter_builder *builder) {
  SKR_TRY(skr_svg_charge(svg, INSTANCES_PER_FILTER));
  switch (function->kind) {
  case SKR_CSS_FILTER_URL:
    return add_reference(svg, item, function->link, box, builder);
  case SKR_CSS_FILTER_BLUR:
    return skr_filter_blur(builder, NULL, function->amount, function->amount);
  case SKR_CSS_FILTER_DROP_SHADOW:
    return skr_filter_drop_shadow(builder, NULL, (skr_point){function->dx, function->dy},
                                  (skr_point){function->amount, function->amount}, function->color);
  default:
    return skr_svg_add_color_function(builder, function->kind, function->amount);
  }
}

skr_status skr_svg_build_filter(skr_svg *svg, const skr_item *item, skr_extent *extent,
                                skr_filter **filter) {
  *filter = NULL;
  const skr_rect box = extent->geometry;
  const bool has_box = skr_box_exists(box) && isfinite((box.x1 - box.x0) + (box.y1 - box.y0));
  skr_filter_builder *builder = NULL;
  skr_status status = skr_filter_builder_create(svg->context, &builder);
  for (const skr_css_filter *function = item->style->effects->filter; function && status == SKR_OK;
       function = function->next)
    status = add_function(svg, item, function, has_box ? box : (skr_rect){0}, builder);
  if (status == SKR_OK && skr_filter_builder_last(builder) != SKR_FILTER_SOURCE)
    status = skr_filter_builder_finish(builder, filter);
  skr_filter_builder_destroy(builder);
  if (*filter)
    extent->painted = skr_filter_bounds(*filter, extent->painted);
  return status;
}
