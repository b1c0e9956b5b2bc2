// The converter's internal calls: the walk over the tree, use elements, viewports and the root.
// Start with convert.h, which has the types that they work on.
#pragma once

#include "svg/cache.h"
#include "svg/reference.h"
#include "svg/usage.h"

// SVG 2's "context element": the use element, or the shape with markers, for which a subtree is
// being drawn. context-fill and context-stroke stand for its paints.
typedef struct skr_context_element {
  const skr_item *item;
  const skr_node *target; // what the use element refers to; NULL for a shape
  skr_affine transform;   // the canvas's transform in the context element's user space
  skr_rect box;           // its object bounding box, if `has_box`
  bool has_box;
} skr_context_element;

// Whether the item is the outermost svg element. Another file's root is not: a use element draws it
// as a nested viewport.
static inline bool skr_is_root(const skr_item *item) {
  return !item->node->parent && !item->scope.context_element;
}

// The part of a box within a clip, or SKR_NO_RECT.
static inline skr_rect skr_clip_box(skr_rect box, skr_rect clip) {
  box = skr_rect_intersect(box, clip);
  return skr_box_exists(box) ? box : SKR_NO_RECT;
}

static inline skr_point skr_box_size(skr_rect box) {
  return (skr_point){box.x1 - box.x0, box.y1 - box.y0};
}

static inline bool skr_same_rect(skr_rect a, skr_rect b) {
  return a.x0 == b.x0 && a.y0 == b.y0 && a.x1 == b.x1 && a.y1 == b.y1;
}

// ---- The walk (walk.c)

// Finds the boxes of the item's content, before its own transform, and draws nothing.
skr_status skr_svg_measure(skr_svg *svg, const skr_item *item, uint8_t wanted_boxes,
                           skr_extent *extent);

// Whether elements with this tag are drawn directly, and not only when something refers to them.
bool skr_is_graphic(skr_tag tag);

// ---- Use elements (use.c)

// The cache entry of a g, use, svg or symbol element.
typedef struct skr_container_entry {
  uint64_t instances;      // that its content expands to, if `has_instances`
  skr_point viewport_size; // of an svg element in place, if `has_viewport_size`
  // For a use element that refers to another file: its last style, and the copy made for that file.
  const skr_style *original_style, *exported_style;
  bool has_instances, has_viewport_size;
} skr_container_entry;

skr_status skr_svg_record_use(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Draws `target` for a use element, inheriting from the style `inherited`.
skr_status skr_svg_instantiate(skr_svg *svg, const skr_item *use, const skr_style *inherited,
                               const skr_node *target, skr_extent *extent);

// ---- Viewports (viewport.c, view_box.c)

// What an svg or symbol element establishes.
typedef struct skr_viewport {
  skr_rect rect;        // in the user space around the element
  skr_affine transform; // from the user space inside to that one; singular if nothing is drawn
  skr_point size;       // what percentages refer to inside
} skr_viewport;

skr_viewport skr_svg_find_viewport(skr_svg *svg, const skr_item *item);

// Records the content of an svg or symbol element.
skr_status skr_svg_record_viewport(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Like skr_svg_length(), but a negative length warns and gives the fallback too.
double skr_svg_nonnegative_length(skr_svg *svg, const skr_item *item, skr_attr name, skr_axis axis,
                                  double fallback);

// A pair of attributes such as cx and cy, each 0 where it is missing.
static inline skr_point skr_svg_point(skr_svg *svg, const skr_item *item, skr_attr x, skr_attr y) {
  return (skr_point){skr_svg_length(svg, item, x, SKR_AXIS_X, 0),
                     skr_svg_length(svg, item, y, SKR_AXIS_Y, 0)};
}

// Reads a viewBox attribute, which may have no area. Returns false if it is missing, or if it is
// invalid, which also warns.
bool skr_svg_view_box(skr_svg *svg, const skr_node *node, skr_rect *view_box);

// skr_element_transform() with the viewport as the reference box, whatever transform-box says.
static inline bool skr_svg_transform_in_viewport(skr_svg *svg, const skr_item *item, skr_attr name,
                                                 skr_affine *transform) {
  const skr_rect box = {0, 0, item->scope.width, item->scope.height};
  return skr_element_transform(&svg->dom, item->node, item->style, name, box, transform);
}

// ---- The root (size.c, root.c)

// Sets the document's width and height from the root's attributes. A side that they do not
// determine stays 0.
skr_status skr_svg_read_size(skr_svg *svg);

// Measures the drawing to find the sides that are still 0. Call it outside a recording. Fails if
// the root itself sets a side to zero.
skr_status skr_svg_complete_size(skr_svg *svg, skr_canvas *canvas);

// An item to stand as the root's parent. It has only a scope.
static inline skr_item skr_root_parent(const skr_svg *svg, skr_purpose purpose,
                                       uint8_t wanted_boxes) {
  return (skr_item){.scope = {.width = svg->width,
                              .height = svg->height,
                              .styles = svg->styles.document,
                              .purpose = purpose,
                              .wanted_boxes = wanted_boxes}};
}

// Records the whole document: the background, and then the root.
skr_status skr_svg_record_root(skr_svg *svg);

// ---- Effects (effects/effects.c)

static inline bool skr_has_clip_path(const skr_style *style) {
  return style->effects->clip_path.link || style->effects->clip_path.shape;
}

static inline bool skr_has_effects(const skr_style *style) {
  const skr_effect_style *effects = style->effects;
  return style->opacity < 1 || skr_has_clip_path(style) || effects->filter ||
         effects->mask.images || effects->blend != SKR_BLEND_NORMAL || effects->isolate;
}

// Records the content, in a group if the item has effects.
skr_status skr_svg_record_with_effects(skr_svg *svg, const skr_item *item,
                                       skr_content_recorder content, skr_extent *extent);
