// Pictures within a label: img elements, and svg elements such as icons.
#include "svg/text/html/box.h"

#include "svg/walk.h"

static skr_status load_image(skr_label *label, skr_box *box) {
  skr_svg *svg = label->svg;
  const char *url = skr_node_get(box->node, SKR_ATTR_SRC);
  skr_bytes bytes = {0};
  SKR_TRY(skr_array_reserve(svg->env, &label->images, 1));
  if (url)
    SKR_TRY(skr_svg_load(svg, box->node, url, &bytes));
  if (!bytes.data)
    return SKR_OK;
  const skr_status status = skr_image_decode(svg->context, bytes.data, bytes.size, &box->image);
  skr_free(bytes.data);
  if (status == SKR_ERROR_INPUT) {
    skr_tree_warn(svg->tree, box->node, "<img> is not drawn: %s", svg->env->message);
    return SKR_OK;
  }
  SKR_TRY(status);
  label->images.items[label->images.count++] = box->image;
  const skr_pixels *pixels = skr_image_pixels(box->image);
  box->natural = (skr_room){pixels->width, pixels->height};
  svg->tally.pixels += (uint64_t)pixels->width * pixels->height;
  return skr_check_limit(svg->env, SKR_LIMIT_PIXELS, svg->tally.pixels);
}

skr_status skr_load_replaced(skr_label *label, skr_box *box) {
  skr_styler *styler = label->svg->styler;
  const skr_geometry_style *geometry = box->style->geometry;
  box->stated[0] = box->stated[1] = SKR_AUTO;
  skr_parse_length(styler, box->style, skr_node_get(box->node, SKR_ATTR_WIDTH), &box->stated[0]);
  skr_parse_length(styler, box->style, skr_node_get(box->node, SKR_ATTR_HEIGHT), &box->stated[1]);
  box->stated[0] = geometry->width ? *geometry->width : box->stated[0];
  box->stated[1] = geometry->height ? *geometry->height : box->stated[1];
  if (box->node->tag == SKR_TAG_HTML_IMG)
    return load_image(label, box);
  skr_rect view;
  box->natural = (skr_room){SKR_DEFAULT_WIDTH, SKR_DEFAULT_HEIGHT};
  if (skr_svg_view_box(label->svg, box->node, &view) && !skr_rect_empty(view))
    box->natural.height = box->natural.width * (view.y1 - view.y0) / (view.x1 - view.x0);
  return SKR_OK;
}

static double stated_side(skr_length length, double whole) {
  return length.kind == SKR_LENGTH_AUTO ? NAN : skr_length_resolve(length, whole);
}

// A side that is not stated keeps the picture's proportions.
skr_room skr_replaced_size(const skr_box *box, skr_room room) {
  const skr_room natural = box->natural;
  const double ratio = natural.width > 0 ? natural.height / natural.width : 1;
  const double edges = skr_both_sides(box->edge, SKR_AXIS_X);
  skr_room size = {stated_side(box->stated[0], room.width),
                   stated_side(box->stated[1], room.height)};
  if (isnan(size.width))
    size.width = isnan(size.height) ? natural.width : size.height / ratio;
  size.width = skr_bounded_size(box, SKR_AXIS_X, room, size.width + edges) - edges;
  size.height = isnan(size.height) ? size.width * ratio : size.height;
  return size;
}

skr_status skr_paint_replaced(skr_label *label, const skr_box *box, skr_rect content) {
  skr_svg *svg = label->svg;
  if (skr_rect_empty(content) || !isfinite(content.x1 + content.y1))
    return SKR_OK;
  label->painted = skr_rect_union(label->painted, content);
  if (box->node->tag == SKR_TAG_HTML_IMG)
    return box->image && !box->style->hidden
               ? skr_canvas_draw_image(svg->canvas, box->image, content, SKR_SAMPLING_BILINEAR)
               : SKR_OK;
  skr_item parent = {box->node->parent, box->parent->style, label->item->scope};
  skr_extent extent = SKR_NO_EXTENT;
  SKR_TRY(skr_style_in_place(svg->styler, parent.node, &parent.style));
  parent.scope.width = content.x1 - content.x0;
  parent.scope.height = content.y1 - content.y0;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_translate(svg->canvas, content.x0, content.y0);
  SKR_TRY(skr_svg_element(svg, &parent, box->node, &extent));
  return skr_canvas_restore(svg->canvas);
}
