// The paths of textPath elements, each measured once, and the positions along them.
#include "svg/text/layout.h"

#include <float.h>

void skr_free_measured_paths(skr_measured_path *last) {
  for (; last; last = last->previous)
    skr_measure_free(&last->measure);
}

static skr_status measure_path(skr_svg *svg, skr_measured_path *measured, const skr_path *path,
                               const skr_affine *transform) {
  measured->unit = 1;
  measured->previous = svg->text->last_path;
  svg->text->last_path = measured;
  return path ? skr_measure_init(svg->env, &measured->measure, path, transform) : SKR_OK;
}

static skr_status measure_data(skr_svg *svg, const skr_node *text_path,
                               skr_measured_path *measured) {
  skr_path *path;
  SKR_TRY(skr_svg_parse_path(svg, text_path, skr_svg_get(svg, text_path, SKR_ATTR_PATH), &path));
  const skr_status status = measure_path(svg, measured, path, NULL);
  skr_path_release(path);
  return status;
}

// The shape's own transform counts, and those of its ancestors do not.
static skr_status measure_shape(skr_svg *svg, const skr_node *shape, skr_measured_path *measured) {
  skr_item item;
  const skr_path *path;
  SKR_TRY(skr_svg_item_in_place(svg, shape, &item));
  SKR_TRY(skr_svg_outline(svg, &item, &path));
  skr_rect box = {0, 0, item.scope.width, item.scope.height};
  if (path && item.style->geometry->transform_box != SKR_BOX_VIEW)
    skr_path_bounds(path, NULL, NULL, &box);
  skr_affine transform;
  skr_element_transform(&svg->dom, shape, item.style, SKR_ATTR_TRANSFORM, box, &transform);
  SKR_TRY(measure_path(svg, measured, skr_affine_usable(transform) ? path : NULL, &transform));
  double stated = 0;
  if (skr_parse_number(skr_svg_get(svg, shape, SKR_ATTR_PATH_LENGTH), &stated) && stated >= 0)
    measured->unit = skr_min(measured->measure.length / stated, FLT_MAX); // 0 times this is still 0
  return SKR_OK;
}

// The cached path of a shape, or of a textPath's own path attribute. Leaves `*found` alone if it
// has no length.
static skr_status find_measured(skr_svg *svg, const skr_node *node,
                                const skr_measured_path **found) {
  void **slot = skr_table_pointer(svg->env, &svg->text->measured_paths,
                                  &svg->text->typesetter->arena, &node->index, sizeof node->index);
  if (!slot)
    return skr_memory_failure(svg->env);
  skr_measured_path *measured = *slot;
  if (!measured) {
    *slot = measured = skr_typesetter_alloc(svg->text->typesetter, 1, sizeof *measured);
    if (!measured)
      return skr_memory_failure(svg->env);
    SKR_TRY((node->tag == SKR_TAG_TEXT_PATH ? measure_data : measure_shape)(svg, node, measured));
  }
  if (measured->measure.length > 0 && isfinite(measured->measure.length))
    *found = measured;
  return SKR_OK;
}

skr_status skr_find_text_path(skr_svg *svg, const skr_item *item,
                              const skr_measured_path **measured) {
  const skr_node *shape = skr_tree_follow(svg->tree, skr_svg_href(svg, item->node));
  *measured = NULL;
  if (skr_svg_get(svg, item->node, SKR_ATTR_PATH))
    SKR_TRY(find_measured(svg, item->node, measured));
  if (!*measured && shape && shape->tag != SKR_TAG_TEXT_PATH)
    SKR_TRY(find_measured(svg, shape, measured));
  if (!*measured)
    skr_tree_warn(svg->tree, item->node, "<textPath> has no path to follow, and is not drawn");
  return SKR_OK;
}

skr_text_on_path skr_read_text_path(skr_svg *svg, const skr_span *span) {
  const skr_node *node = span->item.node;
  skr_length offset = {0};
  skr_element_length(&svg->dom, node, span->item.style, SKR_ATTR_START_OFFSET, &offset);
  offset.pixels *= span->measured->unit;
  return (skr_text_on_path){
      .measured = span->measured,
      .start = skr_length_resolve(offset, span->measured->measure.length),
      .backwards = skr_parse_keyword(skr_svg_get(svg, node, SKR_ATTR_SIDE), "left right", 0) == 1};
}

bool skr_text_path_frame(const skr_text_on_path *text_path, double distance, skr_affine *frame) {
  const skr_measure *measure = &text_path->measured->measure;
  const double wanted = text_path->start + distance,
               clamped = skr_clamp(wanted, 0, measure->length);
  const double sign = text_path->backwards ? -1 : 1;
  skr_point point, tangent;
  skr_measure_at(measure, text_path->backwards ? measure->length - clamped : clamped, &point,
                 &tangent);
  *frame = (skr_affine){sign * tangent.x, sign * tangent.y, -sign * tangent.y,
                        sign * tangent.x, point.x,          point.y};
  return wanted == clamped;
}
