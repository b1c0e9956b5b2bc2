// Builds a shape's outline from its attributes, as SVG 2 defines each shape's "equivalent path".
#include "svg/shape/shape.h"

skr_status skr_svg_finish_path(skr_svg *svg, const skr_node *origin, skr_path **path) {
  const skr_status status = skr_path_builder_finish(svg->builder, path);
  if (status != SKR_ERROR_ARGUMENT)
    return status;
  skr_tree_warn(svg->tree, origin, "<%s> is not drawn: its coordinates are too large",
                skr_node_name(origin));
  return SKR_OK;
}

// As SVG specifies, path data is drawn up to its first error.
static void build_until_error(skr_svg *svg, const skr_node *origin, skr_path_reader reader) {
  skr_build_commands(svg->builder, &reader);
  if (*reader.next)
    skr_tree_warn(svg->tree, origin, "the %s of <%s> cannot be read from \"%.20s\" on",
                  reader.points_only ? "points" : "path data", skr_node_name(origin), reader.next);
}

skr_status skr_svg_parse_path(skr_svg *svg, const skr_node *origin, const char *data,
                              skr_path **path) {
  build_until_error(svg, origin, skr_read_path_data(data));
  SKR_TRY(skr_svg_finish_path(svg, origin, path));
  return *path ? SKR_OK : skr_path_builder_finish(svg->builder, path); // an empty path
}

// ---- Path data and points

const skr_attribute *skr_outline_text(const skr_svg *svg, const skr_node *node) {
  return skr_has_outline_text(node->tag)
             ? skr_node_attribute(skr_svg_animated(svg, node),
                                  node->tag == SKR_TAG_PATH ? SKR_ATTR_D : SKR_ATTR_POINTS)
             : NULL;
}

bool skr_shape_reader(const skr_svg *svg, const skr_item *item, skr_path_reader *reader) {
  const skr_tag tag = item->node->tag;
  if (tag == SKR_TAG_PATH) {
    const char *data = skr_element_path_data(&svg->dom, item->node, item->style);
    *reader = skr_read_path_data(data && !skr_is_keyword(data, "none") ? data : "");
  } else if (tag == SKR_TAG_POLYLINE || tag == SKR_TAG_POLYGON) {
    const char *points = skr_svg_get(svg, item->node, SKR_ATTR_POINTS);
    *reader = skr_read_points(points ? points : "");
  } else {
    return false;
  }
  return true;
}

// ---- Lengths

// If only one of rx and ry is given, it stands for both.
static skr_point read_radii(skr_svg *svg, const skr_item *item) {
  const double rx = skr_svg_nonnegative_length(svg, item, SKR_ATTR_RX, SKR_AXIS_X, -1);
  const double ry = skr_svg_nonnegative_length(svg, item, SKR_ATTR_RY, SKR_AXIS_Y, rx);
  return (skr_point){rx < 0 ? skr_max(ry, 0) : rx, skr_max(ry, 0)};
}

bool skr_svg_read_ellipse(skr_svg *svg, const skr_item *item, skr_point *centre, skr_point *radii) {
  if (item->node->tag == SKR_TAG_CIRCLE)
    radii->x = radii->y = skr_svg_nonnegative_length(svg, item, SKR_ATTR_R, SKR_AXIS_DIAGONAL, 0);
  else
    *radii = read_radii(svg, item);
  *centre = skr_svg_point(svg, item, SKR_ATTR_CX, SKR_ATTR_CY);
  return radii->x > 0 && radii->y > 0;
}

// ---- The shapes. Each function returns false, with nothing built, if its shape is not drawn.

static bool build_rect(skr_svg *svg, const skr_item *item) {
  const double width = skr_svg_nonnegative_length(svg, item, SKR_ATTR_WIDTH, SKR_AXIS_X, 0);
  const double height = skr_svg_nonnegative_length(svg, item, SKR_ATTR_HEIGHT, SKR_AXIS_Y, 0);
  if (width == 0 || height == 0)
    return false;
  const skr_point at = skr_svg_point(svg, item, SKR_ATTR_X, SKR_ATTR_Y),
                  radii = read_radii(svg, item);
  skr_path_builder_rect(svg->builder, (skr_rect){at.x, at.y, at.x + width, at.y + height}, radii.x,
                        radii.y);
  return true;
}

static bool build_ellipse(skr_svg *svg, const skr_item *item) {
  skr_point centre, radii;
  if (!skr_svg_read_ellipse(svg, item, &centre, &radii))
    return false;
  skr_path_builder_ellipse(svg->builder, centre.x, centre.y, radii.x, radii.y);
  return true;
}

static bool build_line(skr_svg *svg, const skr_item *item) {
  const skr_point from = skr_svg_point(svg, item, SKR_ATTR_X1, SKR_ATTR_Y1);
  const skr_point to = skr_svg_point(svg, item, SKR_ATTR_X2, SKR_ATTR_Y2);
  skr_path_builder_move_to(svg->builder, from.x, from.y);
  skr_path_builder_line_to(svg->builder, to.x, to.y);
  return true;
}

static bool build_from_text(skr_svg *svg, const skr_item *item) {
  skr_path_reader reader;
  if (!skr_shape_reader(svg, item, &reader) || !*reader.next)
    return false;
  build_until_error(svg, item->node, reader);
  if (item->node->tag == SKR_TAG_POLYGON)
    skr_path_builder_close(svg->builder);
  return true;
}

bool skr_svg_build_outline(skr_svg *svg, const skr_item *item) {
  const skr_tag tag = item->node->tag;
  return tag == SKR_TAG_RECT                               ? build_rect(svg, item)
         : tag == SKR_TAG_CIRCLE || tag == SKR_TAG_ELLIPSE ? build_ellipse(svg, item)
         : tag == SKR_TAG_LINE                             ? build_line(svg, item)
                                                           : build_from_text(svg, item);
}
