// Records the links of a elements; see link.h.
#include "svg/link.h"

#include "scene/annotations.h"

static bool records_links(const skr_svg *svg, const skr_item *item) {
  return svg->options.for_pdf && item->scope.purpose == SKR_TO_DRAW;
}

// Only the elements of the outermost document have their numbers in the picture.
static skr_status add_link(skr_svg *svg, const skr_node *anchor, skr_rect area) {
  const char *url = skr_svg_href(svg, anchor);
  if (!url || skr_rect_empty(area))
    return SKR_OK;
  const skr_node *target = svg->outer ? NULL : skr_tree_follow(svg->tree, url);
  return skr_canvas_add_link(svg->canvas, area, skr_skip_blanks(url), target ? target->number : 0);
}

// The area takes in outlines that are not painted, which is how a map's hot spots are made.
skr_status skr_svg_record_anchor(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  if (!records_links(svg, item))
    return skr_svg_record_children(svg, item, extent);
  skr_item measured = *item;
  skr_extent own = SKR_NO_EXTENT;
  measured.scope.wanted_boxes |= SKR_WANT_GEOMETRY | SKR_WANT_PAINTED;
  SKR_TRY(skr_svg_record_children(svg, &measured, &own));
  skr_extent_add(extent, own);
  return add_link(svg, item->node, skr_rect_union(own.geometry, own.painted));
}

skr_status skr_svg_link_span(skr_svg *svg, const skr_item *span, skr_rect area) {
  if (!records_links(svg, span))
    return SKR_OK;
  for (const skr_node *node = span->node; node && node->tag != SKR_TAG_TEXT; node = node->parent)
    if (node->tag == SKR_TAG_A)
      return add_link(svg, node, area);
  return SKR_OK;
}
