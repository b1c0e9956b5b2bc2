// Viewports: the rectangles that svg and symbol elements establish, which clip their content and
// which lengths in percent refer to.
#include "svg/walk.h"

#include "svg/external.h"
#include "svg/foreign_object.h"
#include "svg/paint/box_outline.h"

// ---- Lengths

double skr_svg_length(skr_svg *svg, const skr_item *item, skr_attr name, skr_axis axis,
                      double fallback) {
  skr_length length;
  if (!skr_element_length(&svg->dom, item->node, item->style, name, &length) ||
      length.kind == SKR_LENGTH_AUTO)
    return fallback;
  return skr_scope_resolve(&item->scope, length, axis);
}

double skr_svg_nonnegative_length(skr_svg *svg, const skr_item *item, skr_attr name, skr_axis axis,
                                  double fallback) {
  const double size = skr_svg_length(svg, item, name, axis, NAN);
  if (size < 0)
    skr_tree_warn(svg->tree, item->node, "the negative %s of <%s> is ignored", skr_attr_name(name),
                  skr_node_name(item->node));
  return size >= 0 ? size : fallback;
}

// ---- The svg and symbol elements

// The default is 100%. A use element's width and height override those of its target.
static double viewport_side(skr_svg *svg, const skr_item *item, skr_attr name, skr_axis axis) {
  const skr_context_element *use = item->scope.context_element;
  const double whole = axis == SKR_AXIS_X ? item->scope.width : item->scope.height;
  double side = skr_svg_length(svg, item, name, axis, whole);
  if (use && use->target == item->node)
    side = skr_svg_length(skr_svg_enter_owner(svg, use->item->node), use->item, name, axis, side);
  return skr_max(side, 0);
}

// The picture keeps its size, as an image does in a browser. So the border and padding of a root
// with a size of its own push its content out, unless box-sizing takes them in.
skr_css_box skr_svg_root_box(skr_svg *svg, const skr_style *style) {
  skr_css_box box =
      skr_css_box_of(style->box, (skr_rect){0, 0, svg->width, svg->height}, svg->width);
  const double across = box.edge[SKR_LEFT] + box.edge[SKR_RIGHT],
               down = box.edge[SKR_TOP] + box.edge[SKR_BOTTOM];
  skr_length length;
  if (style->box->border_box || across + down == 0)
    return box;
  if (skr_element_length(&svg->dom, svg->tree->root, style, SKR_ATTR_WIDTH, &length) &&
      length.kind == SKR_LENGTH_ABSOLUTE)
    box.rect.x1 += across;
  if (skr_element_length(&svg->dom, svg->tree->root, style, SKR_ATTR_HEIGHT, &length) &&
      length.kind == SKR_LENGTH_ABSOLUTE)
    box.rect.y1 += down;
  return box;
}

skr_viewport skr_svg_find_viewport(skr_svg *svg, const skr_item *item) {
  const skr_node *node = item->node;
  skr_point at = {0, 0}, size;
  if (node == item->scope.inline_svg) {
    size = (skr_point){item->scope.width, item->scope.height};
  } else if (!skr_is_root(item)) {
    at = skr_svg_point(svg, item, SKR_ATTR_X, SKR_ATTR_Y);
    size = (skr_point){viewport_side(svg, item, SKR_ATTR_WIDTH, SKR_AXIS_X),
                       viewport_side(svg, item, SKR_ATTR_HEIGHT, SKR_AXIS_Y)};
  } else {
    const skr_css_box box = skr_svg_root_box(svg, item->style);
    const skr_rect content = skr_inset_rect(box.rect, box.edge);
    at = (skr_point){content.x0, content.y0};
    size = (skr_point){skr_max(content.x1 - at.x, 0), skr_max(content.y1 - at.y, 0)};
    node = svg->view ? svg->view : node;
  }
  skr_viewport viewport = {.rect = {at.x, at.y, at.x + size.x, at.y + size.y},
                           .transform = skr_translation(at.x, at.y),
                           .size = size};
  skr_rect view_box;
  if (skr_svg_view_box(svg, node, &view_box)) {
    const char *aspect = skr_svg_get(svg, node, SKR_ATTR_PRESERVE_ASPECT_RATIO);
    viewport.size = skr_box_size(view_box);
    viewport.transform = skr_rect_empty(view_box)
                             ? (skr_affine){0}
                             : skr_fit_view_box(view_box, viewport.rect, aspect);
  }
  return viewport;
}

// The walk has already applied a nested viewport's transform, so the clip is mapped back into the
// user space inside.
static skr_status record_nested(skr_svg *svg, const skr_item *inside, const skr_viewport *viewport,
                                skr_extent *extent) {
  skr_affine inverse;
  if (!skr_invert(viewport->transform, &inverse))
    return SKR_OK;
  if (!inside->style->clips_overflow)
    return skr_svg_record_children(svg, inside, extent);
  const skr_rect clip = skr_map_rect(inverse, viewport->rect);
  SKR_TRY(skr_canvas_save(svg->canvas));
  SKR_TRY(skr_canvas_clip_rect(svg->canvas, clip));
  SKR_TRY(skr_svg_record_children(svg, inside, extent));
  extent->painted = skr_clip_box(extent->painted, clip);
  return skr_canvas_restore(svg->canvas);
}

// The root's effects apply outside its viewBox, so that transform is applied only here. The edges
// of the page do the clipping, unless the root has a border, padding or round corners.
static skr_status record_outermost(skr_svg *svg, const skr_item *inside, skr_affine transform,
                                   skr_extent *extent) {
  const skr_style *style = inside->style;
  const skr_css_box box = skr_svg_root_box(svg, style);
  const bool draws = inside->scope.purpose == SKR_TO_DRAW && !style->hidden;
  if (draws)
    SKR_TRY(skr_svg_draw_root_border(svg, inside, box.rect));
  if (!skr_affine_usable(transform))
    return SKR_OK;
  SKR_TRY(skr_canvas_save(svg->canvas));
  if (skr_is_rounded(style->box) || box.edge[0] + box.edge[1] + box.edge[2] + box.edge[3] > 0)
    SKR_TRY(skr_svg_clip_to_box(svg, style->box, box.rect, box.edge));
  skr_canvas_transform(svg->canvas, &transform);
  SKR_TRY(skr_svg_record_children(svg, inside, extent));
  *extent = skr_map_extent(transform, *extent);
  SKR_TRY(skr_canvas_restore(svg->canvas));
  return draws ? skr_svg_draw_outline(svg, inside, box.rect, &extent->painted) : SKR_OK;
}

skr_status skr_svg_record_viewport(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  const skr_viewport viewport = skr_svg_find_viewport(svg, item);
  skr_item inside = *item;
  inside.scope.width = viewport.size.x;
  inside.scope.height = viewport.size.y;
  return skr_is_root(item) ? record_outermost(svg, &inside, viewport.transform, extent)
                           : record_nested(svg, &inside, &viewport, extent);
}

// ---- Elements in place

// Sets the scope's size to that of the nearest svg element above `node`, if there is one. A symbol
// does not count, since it has a size only where it is used.
static skr_status find_enclosing_size(skr_svg *svg, const skr_node *node, skr_scope *scope) {
  do
    node = node->parent;
  while (node && node->tag != SKR_TAG_SVG);
  if (!node)
    return SKR_OK;
  skr_container_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &entry));
  if (!entry->has_viewport_size) {
    skr_item item;
    SKR_TRY(skr_svg_item_in_place(svg, node, &item));
    entry->viewport_size = skr_svg_find_viewport(svg, &item).size;
    entry->has_viewport_size = true;
  }
  scope->width = entry->viewport_size.x;
  scope->height = entry->viewport_size.y;
  return SKR_OK;
}

skr_status skr_svg_item_in_place(skr_svg *svg, const skr_node *node, skr_item *item) {
  *item = (skr_item){.node = node,
                     .scope = {.width = svg->width,
                               .height = svg->height,
                               .styles = svg->styles.document,
                               .purpose = SKR_TO_DRAW,
                               .referenced = true}};
  SKR_TRY(skr_style_in_place(svg, node, &item->style));
  return find_enclosing_size(svg, node, &item->scope);
}
