// The walk over the tree, which records each rendered element.
//
// Every element goes through the same steps: its transform, its effects (effects/), and then its
// content, for which the table below names a function. The style pass has already decided which
// elements are rendered: the others have no style, and are skipped.
#include "svg/walk.h"

#include "scene/canvas.h"
#include "svg/animation/kept_runs.h"
#include "svg/element_list.h"
#include "svg/foreign_object.h"
#include "svg/hit.h"
#include "svg/image/image.h"
#include "svg/large_groups.h"
#include "svg/link.h"
#include "svg/shape/shape.h"
#include "svg/text/text.h"
#include "svg/update.h"

static const struct {
  skr_content_recorder content;
  bool in_clip_path; // whether a clipPath may contain it
} graphics[SKR_TAG_COUNT] = {
    [SKR_TAG_A] = {.content = skr_svg_record_anchor},
    [SKR_TAG_CIRCLE] = {.content = skr_svg_record_shape, .in_clip_path = true},
    [SKR_TAG_ELLIPSE] = {.content = skr_svg_record_shape, .in_clip_path = true},
    [SKR_TAG_FOREIGN_OBJECT] = {.content = skr_svg_draw_foreign_object},
    [SKR_TAG_G] = {.content = skr_svg_record_children},
    [SKR_TAG_IMAGE] = {.content = skr_svg_record_image},
    [SKR_TAG_LINE] = {.content = skr_svg_record_shape, .in_clip_path = true},
    [SKR_TAG_PATH] = {.content = skr_svg_record_shape, .in_clip_path = true},
    [SKR_TAG_POLYGON] = {.content = skr_svg_record_shape, .in_clip_path = true},
    [SKR_TAG_POLYLINE] = {.content = skr_svg_record_shape, .in_clip_path = true},
    [SKR_TAG_RECT] = {.content = skr_svg_record_shape, .in_clip_path = true},
    [SKR_TAG_SVG] = {.content = skr_svg_record_viewport},
    [SKR_TAG_SWITCH] = {.content = skr_svg_record_children}, // one child has a style
    [SKR_TAG_SYMBOL] = {.content = skr_svg_record_viewport},
    [SKR_TAG_TEXT] = {.content = skr_svg_draw_text, .in_clip_path = true},
    [SKR_TAG_USE] = {.content = skr_svg_record_use, .in_clip_path = true},
};

bool skr_is_graphic(skr_tag tag) {
  return graphics[tag].content && tag != SKR_TAG_SYMBOL;
}

static skr_content_recorder content_of(const skr_item *item) {
  const skr_tag tag = item->node->tag;
  const bool is_leaf = !skr_is_plain_container(item->node) && tag != SKR_TAG_SWITCH &&
                       tag != SKR_TAG_SYMBOL && tag != SKR_TAG_USE;
  return item->scope.purpose == SKR_TO_HIT && is_leaf ? skr_svg_record_hit_area
                                                      : graphics[tag].content;
}

static bool may_be_in_clip_path(skr_svg *svg, const skr_scope *scope, const skr_node *node) {
  const bool is_use_target = scope->context_element && scope->context_element->target == node;
  if (graphics[node->tag].in_clip_path && !(is_use_target && node->tag == SKR_TAG_USE))
    return true;
  skr_tree_warn(
      svg->tree, node,
      "<%s> is not drawn: a clip path takes only shapes and text, directly or through one <use>",
      skr_node_name(node));
  return false;
}

skr_status skr_svg_measure(skr_svg *svg, const skr_item *item, uint8_t wanted_boxes,
                           skr_extent *extent) {
  if (svg->focus && !item->scope.referenced) {
    skr_svg_focus_needs_content(svg);
    return SKR_OK;
  }
  skr_item probe = *item;
  probe.scope.purpose = SKR_TO_MEASURE;
  probe.scope.wanted_boxes = wanted_boxes;
  probe.scope.referenced = true;
  skr_reference reference;
  skr_recorded recorded;
  SKR_TRY(skr_svg_enter_reference(svg, NULL, &reference));
  SKR_TRY(skr_svg_leave_reference(
      svg, skr_svg_record_fragment(svg, &probe, graphics[item->node->tag].content, &recorded)));
  *extent = recorded.extent;
  return SKR_OK;
}

// ---- Transforms

// The boxes of its content that the item's transform depends on through transform-box, as SKR_WANT_
// bits.
static uint8_t boxes_for_transform(skr_svg *svg, const skr_item *item) {
  const skr_reference_box box = item->style->geometry->transform_box;
  skr_affine transform;
  if (box == SKR_BOX_VIEW ||
      !skr_svg_transform_in_viewport(svg, item, SKR_ATTR_TRANSFORM, &transform))
    return 0;
  return box == SKR_BOX_FILL ? SKR_WANT_GEOMETRY : SKR_WANT_PAINTED;
}

// Reads the transform attribute and properties. Returns false if there are none.
static bool own_transform(skr_svg *svg, const skr_item *item, const skr_extent *content,
                          skr_affine *transform) {
  const skr_node *node = item->node;
  const skr_geometry_style *geometry = item->style->geometry;
  skr_rect box = {0, 0, item->scope.width, item->scope.height};
  if (geometry->transform_box != SKR_BOX_VIEW)
    box = geometry->transform_box == SKR_BOX_FILL ? content->geometry : content->painted;
  if (!skr_box_exists(box))
    box = (skr_rect){0};
  if (node->tag == SKR_TAG_SYMBOL || item->style->display == SKR_DISPLAY_CONTENTS ||
      !skr_element_transform(&svg->dom, node, item->style, SKR_ATTR_TRANSFORM, box, transform))
    return false;
  if (skr_is_root(item) && geometry->transform_origin.count == 0) {
    // The root is a CSS box, so its default transform-origin is its centre.
    const double x = (box.x0 + box.x1) / 2, y = (box.y0 + box.y1) / 2;
    *transform = skr_concat(skr_translation(x, y), skr_concat(*transform, skr_translation(-x, -y)));
  }
  return true;
}

// Finds the transform from the item's user space to its parent's, and returns false if there is
// none. It includes a use element's x and y, and a nested viewport's position and viewBox, because
// clip paths, masks and filters apply inside those.
static bool find_transform(skr_svg *svg, const skr_item *item, const skr_extent *content,
                           skr_affine *transform) {
  const skr_tag tag = item->node->tag;
  const bool transformed = own_transform(svg, item, content, transform);
  skr_affine inner;
  if (tag == SKR_TAG_USE)
    inner = skr_translation(skr_svg_length(svg, item, SKR_ATTR_X, SKR_AXIS_X, 0),
                            skr_svg_length(svg, item, SKR_ATTR_Y, SKR_AXIS_Y, 0));
  else if ((tag == SKR_TAG_SVG || tag == SKR_TAG_SYMBOL) && !skr_is_root(item))
    inner = skr_svg_find_viewport(svg, item).transform;
  else
    return transformed;
  *transform = transformed ? skr_concat(*transform, inner) : inner;
  return transformed || !skr_same_affine(inner, SKR_IDENTITY);
}

// ---- One element

// Finds the item's boxes in its parent's user space. Unlike a drawing, a box can be transformed
// afterwards, so the content is walked only once. With record_item(), nested transforms that depend
// on their content would double the work at each level.
static skr_status measure_item(skr_svg *svg, skr_item *item, skr_extent *extent) {
  skr_extent own = SKR_NO_EXTENT;
  skr_affine transform;
  item->scope.wanted_boxes |= boxes_for_transform(svg, item);
  SKR_TRY(skr_svg_record_with_effects(svg, item, graphics[item->node->tag].content, &own));
  if (!find_transform(svg, item, &own, &transform))
    skr_extent_add(extent, own);
  else if (skr_affine_usable(transform))
    skr_extent_add(extent, skr_map_extent(transform, own));
  return SKR_OK;
}

// The transform has to be set before the content is drawn. If it depends on the content's box, that
// is measured first, in a walk of its own.
static skr_status record_item(skr_svg *svg, const skr_item *parent, const skr_item *item,
                              skr_extent *extent) {
  skr_extent own = SKR_NO_EXTENT;
  const uint8_t wanted_boxes = boxes_for_transform(svg, item);
  if (wanted_boxes)
    SKR_TRY(skr_svg_measure(svg, item, wanted_boxes, &own));
  skr_affine transform;
  const bool transformed = find_transform(svg, item, &own, &transform);
  if (transformed && !skr_affine_usable(transform))
    return SKR_OK;
  size_t list_index = SKR_NOT_LISTED;
  if (svg->element_list)
    SKR_TRY(skr_element_list_enter(svg, parent, item, &list_index));
  if (transformed) {
    SKR_TRY(skr_canvas_save(svg->canvas));
    skr_canvas_transform(svg->canvas, &transform);
  }
  own = SKR_NO_EXTENT;
  SKR_TRY(skr_svg_record_with_effects(svg, item, content_of(item), &own));
  if (list_index != SKR_NOT_LISTED)
    skr_element_list_leave(svg, list_index, own);
  if (parent->scope.wanted_boxes)
    skr_extent_add(extent, transformed ? skr_map_extent(transform, own) : own);
  return transformed ? skr_canvas_restore(svg->canvas) : SKR_OK;
}

static skr_status record_if_rendered(skr_svg *svg, const skr_item *parent, const skr_node *node,
                                     skr_extent *extent) {
  SKR_TRY(skr_svg_charge(svg, parent->scope.referenced ? skr_node_cost(svg, node) : 1));
  skr_item item = {
      .node = node, .style = skr_style_of(parent->scope.styles, node), .scope = parent->scope};
  if (!item.style ||
      (item.scope.purpose == SKR_TO_CLIP && !may_be_in_clip_path(svg, &item.scope, node)))
    return SKR_OK;
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, ++svg->usage.depth));
  // Mark the element as open, so that a use element inside it can tell a circular reference.
  const uint32_t outer_level = svg->open_levels[node->index];
  svg->open_levels[node->index] = svg->level;
  const skr_status status = item.scope.purpose == SKR_TO_MEASURE
                                ? measure_item(svg, &item, extent)
                                : record_item(svg, parent, &item, extent);
  svg->open_levels[node->index] = outer_level;
  svg->usage.depth--;
  // A failure of the styler while it parsed a length made the length look missing, so report it.
  return status != SKR_OK ? status : skr_styler_status(svg->dom.styler);
}

// What is reached through a reference is attributed to the element that refers to it. An element
// that draws nothing may come to through an edit, so it keeps its place in the picture.
skr_status skr_svg_record_element(skr_svg *svg, const skr_item *parent, const skr_node *node,
                                  skr_extent *extent) {
  skr_canvas *canvas = svg->canvas;
  if (parent->scope.referenced || svg->outer || !skr_is_graphic(node->tag))
    return record_if_rendered(svg, parent, node, extent);
  const uint32_t outer_element = canvas->element, first = skr_canvas_node_count(canvas);
  canvas->element = node->number;
  SKR_TRY(record_if_rendered(svg, parent, node, extent));
  if (!svg->options.picture_only)
    SKR_TRY(skr_canvas_hold_place(canvas, first));
  canvas->element = outer_element;
  return SKR_OK;
}

skr_status skr_svg_record_children(skr_svg *svg, const skr_item *parent, skr_extent *extent) {
  if (svg->focus && !parent->scope.referenced)
    return skr_svg_focus_children(svg, parent);
  if (parent->scope.styles == svg->styles.document && skr_svg_is_large_group(svg, parent->node))
    return skr_svg_record_large_group(svg, parent, extent);
  bool recorded = false;
  SKR_TRY(skr_svg_record_in_runs(svg, parent, extent, &recorded));
  for (const skr_node *child = parent->node->first_child; child && !recorded; child = child->next)
    SKR_TRY(skr_svg_record_element(svg, parent, child, extent));
  return SKR_OK;
}
