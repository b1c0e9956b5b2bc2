// The walk over the tree. Each element that the style pass has given a style goes through the same
// steps: transform, effects, and then the content that its tag has.
#include "svg/walk.h"

#include "svg/census.h"
#include "svg/foreign_object.h"
#include "svg/shape/shape.h"
#include "svg/text/text.h"

// The clock is read once in this many elements.
enum { CLOCK_STEPS = 256 };

static const struct {
  skr_content_recorder content;
  bool clips; // it may be part of a clip path
} graphics[SKR_TAG_COUNT] = {
    [SKR_TAG_A] = {skr_svg_record_children, false},
    [SKR_TAG_CIRCLE] = {skr_svg_shape, true},
    [SKR_TAG_ELLIPSE] = {skr_svg_shape, true},
    [SKR_TAG_FOREIGN_OBJECT] = {skr_svg_draw_foreign_object, false},
    [SKR_TAG_G] = {skr_svg_record_children, false},
    [SKR_TAG_IMAGE] = {skr_svg_image, false},
    [SKR_TAG_LINE] = {skr_svg_shape, true},
    [SKR_TAG_PATH] = {skr_svg_shape, true},
    [SKR_TAG_POLYGON] = {skr_svg_shape, true},
    [SKR_TAG_POLYLINE] = {skr_svg_shape, true},
    [SKR_TAG_RECT] = {skr_svg_shape, true},
    [SKR_TAG_SVG] = {skr_svg_viewport, false},
    [SKR_TAG_SWITCH] = {skr_svg_record_children, false}, // only one has a style
    [SKR_TAG_SYMBOL] = {skr_svg_viewport, false},
    [SKR_TAG_TEXT] = {skr_svg_draw_text, true},
    [SKR_TAG_USE] = {skr_svg_use, true},
};

bool skr_is_graphic(skr_tag tag) {
  return graphics[tag].content && tag != SKR_TAG_SYMBOL;
}

skr_status skr_svg_charge(skr_svg *svg, uint64_t instances) {
  skr_usage *usage = &svg->usage;
  usage->instances += SKR_MIN(instances, UINT64_MAX - usage->instances);
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_INSTANCES, usage->instances));
  return usage->steps++ % CLOCK_STEPS ? SKR_OK : skr_check_clock(svg->env);
}

// What each byte of an attribute costs when its element is drawn again, in skimmed bytes. Styles,
// outlines and images are made once.
static uint32_t cost_of_byte(const skr_node *node, uint32_t name) {
  if (name == SKR_ATTR_HREF || name == SKR_ATTR_XLINK_HREF)
    return node->tag != SKR_TAG_IMAGE && node->tag != SKR_TAG_FE_IMAGE;
  const bool parsed = name >= SKR_ATTR_FIRST_PLAIN && name < SKR_ATTR_COUNT && name != SKR_ATTR_D &&
                      name != SKR_ATTR_POINTS;
  return parsed ? SKR_SKIMMED_BYTES / SKR_PARSED_BYTES : 1;
}

uint64_t skr_node_weight(const skr_svg *svg, const skr_node *node) {
  node = skr_svg_animated(svg, node);
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < node->attribute_count; i++) {
    const skr_attribute *attribute = &node->attributes[i];
    bytes += sizeof *attribute + (uint64_t)attribute->length * cost_of_byte(node, attribute->name);
  }
  return 1 + bytes / SKR_SKIMMED_BYTES;
}

static bool may_be_in_clip_path(skr_svg *svg, const skr_scope *scope, const skr_node *node) {
  const bool used = scope->host && scope->host->target == node;
  if (graphics[node->tag].clips && !(used && node->tag == SKR_TAG_USE))
    return true;
  skr_tree_warn(
      svg->tree, node,
      "<%s> is not drawn: a clip path takes only shapes and text, directly or through one <use>",
      skr_node_name(node));
  return false;
}

skr_status skr_svg_measure(skr_svg *svg, const skr_item *item, uint8_t wants, skr_extent *extent) {
  skr_item probe = *item;
  probe.scope.purpose = SKR_TO_MEASURE;
  probe.scope.wanted_boxes = wants;
  probe.scope.referenced = true;
  skr_visit visit;
  skr_recorded recorded;
  SKR_TRY(skr_svg_enter(svg, NULL, &visit));
  SKR_TRY(skr_svg_leave(svg,
                        skr_svg_record(svg, &probe, graphics[item->node->tag].content, &recorded)));
  *extent = recorded.extent;
  return SKR_OK;
}

// What the item's transform needs to know of its content, as SKR_WANT_ bits.
static uint8_t transform_wants(skr_svg *svg, const skr_item *item) {
  const skr_reference_box box = item->style->geometry->transform_box;
  skr_affine transform;
  if (box == SKR_BOX_VIEW || !skr_svg_view_transform(svg, item, SKR_ATTR_TRANSFORM, &transform))
    return 0;
  return box == SKR_BOX_FILL ? SKR_WANT_GEOMETRY : SKR_WANT_PAINTED;
}

// What the transform attribute and properties say. Returns false for the identity.
static bool own_transform(skr_svg *svg, const skr_item *item, const skr_extent *content,
                          skr_affine *transform) {
  const skr_node *node = item->node;
  const skr_geometry_style *geometry = item->style->geometry;
  skr_rect box = {0, 0, item->scope.width, item->scope.height};
  if (geometry->transform_box != SKR_BOX_VIEW)
    box = geometry->transform_box == SKR_BOX_FILL ? content->geometry : content->painted;
  if (box.x0 > box.x1)
    box = (skr_rect){0};
  if (node->tag == SKR_TAG_SYMBOL || item->style->display == SKR_DISPLAY_CONTENTS ||
      !skr_element_transform(&svg->dom, node, item->style, SKR_ATTR_TRANSFORM, box, transform))
    return false;
  if (skr_is_root(item) && geometry->transform_origin.count == 0) {
    // The root is a CSS box, which turns about its centre.
    const double x = (box.x0 + box.x1) / 2, y = (box.y0 + box.y1) / 2;
    *transform = skr_concat(skr_translation(x, y), skr_concat(*transform, skr_translation(-x, -y)));
  }
  return true;
}

// From the item's user space, which its effects lie in, to its parent's. That space is the one
// inside a use element or an inner viewport. Returns false for the identity.
static bool find_transform(skr_svg *svg, const skr_item *item, const skr_extent *content,
                           skr_affine *transform) {
  const skr_tag tag = item->node->tag;
  const bool moved = own_transform(svg, item, content, transform);
  skr_affine inner;
  if (tag == SKR_TAG_USE)
    inner = skr_translation(skr_svg_length(svg, item, SKR_ATTR_X, SKR_AXIS_X, 0),
                            skr_svg_length(svg, item, SKR_ATTR_Y, SKR_AXIS_Y, 0));
  else if ((tag == SKR_TAG_SVG || tag == SKR_TAG_SYMBOL) && !skr_is_root(item))
    inner = skr_svg_find_viewport(svg, item).transform;
  else
    return moved;
  *transform = moved ? skr_concat(*transform, inner) : inner;
  return moved || !skr_same_affine(inner, SKR_IDENTITY);
}

// A measure can be transformed afterwards. Otherwise nested transforms that depend on their
// content would measure it twice for each level.
static skr_status measure_item(skr_svg *svg, skr_item *item, skr_extent *extent) {
  skr_extent own = SKR_NO_EXTENT;
  skr_affine transform;
  item->scope.wanted_boxes |= transform_wants(svg, item);
  SKR_TRY(skr_svg_with_effects(svg, item, graphics[item->node->tag].content, &own));
  if (!find_transform(svg, item, &own, &transform))
    skr_extent_add(extent, own);
  else if (skr_affine_usable(transform))
    skr_extent_add(extent, skr_map_extent(transform, own));
  return SKR_OK;
}

static skr_status draw_item(skr_svg *svg, const skr_item *parent, const skr_item *item,
                            skr_extent *extent) {
  skr_extent own = SKR_NO_EXTENT;
  const uint8_t wants = transform_wants(svg, item);
  if (wants)
    SKR_TRY(skr_svg_measure(svg, item, wants, &own));
  skr_affine transform;
  const bool moved = find_transform(svg, item, &own, &transform);
  if (moved && !skr_affine_usable(transform))
    return SKR_OK;
  size_t entry = SKR_NOT_LISTED;
  if (svg->census)
    SKR_TRY(skr_census_open(svg, parent, item, &entry));
  if (moved) {
    SKR_TRY(skr_canvas_save(svg->canvas));
    skr_canvas_transform(svg->canvas, &transform);
  }
  own = SKR_NO_EXTENT;
  SKR_TRY(skr_svg_with_effects(svg, item, graphics[item->node->tag].content, &own));
  if (entry != SKR_NOT_LISTED)
    skr_census_close(svg, entry, own);
  if (parent->scope.wanted_boxes)
    skr_extent_add(extent, moved ? skr_map_extent(transform, own) : own);
  return moved ? skr_canvas_restore(svg->canvas) : SKR_OK;
}

skr_status skr_svg_record_element(skr_svg *svg, const skr_item *parent, const skr_node *node,
                                  skr_extent *extent) {
  SKR_TRY(skr_svg_charge(svg, parent->scope.referenced ? skr_node_weight(svg, node) : 1));
  skr_item item = {node, skr_style_of(parent->scope.styles, node), parent->scope};
  if (!item.style ||
      (item.scope.purpose == SKR_TO_CLIP && !may_be_in_clip_path(svg, &item.scope, node)))
    return SKR_OK;
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, ++svg->usage.depth));
  const uint32_t outer_level = svg->open_levels[node->index];
  svg->open_levels[node->index] = svg->level;
  // What is reached through a reference is drawn for the element that refers to it.
  const uint32_t outer_element = skr_canvas_get_element(svg->canvas);
  if (!item.scope.referenced && !svg->outer)
    skr_canvas_set_element(svg->canvas, node->number);
  const skr_status status = item.scope.purpose == SKR_TO_MEASURE
                                ? measure_item(svg, &item, extent)
                                : draw_item(svg, parent, &item, extent);
  skr_canvas_set_element(svg->canvas, outer_element);
  svg->open_levels[node->index] = outer_level;
  svg->usage.depth--;
  // A length that could not be worked out has looked like a missing one.
  return status != SKR_OK ? status : skr_styler_status(svg->dom.styler);
}

skr_status skr_svg_record_children(skr_svg *svg, const skr_item *parent, skr_extent *extent) {
  for (const skr_node *child = parent->node->first_child; child; child = child->next)
    SKR_TRY(skr_svg_record_element(svg, parent, child, extent));
  return SKR_OK;
}
