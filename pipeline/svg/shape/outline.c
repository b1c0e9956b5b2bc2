// Turns a shape's attributes into a path, once for all of its instances and for its twins.
#include "svg/shape/shape.h"

#include <string.h>

skr_status skr_svg_finish_path(skr_svg *svg, const skr_node *origin, skr_path **path) {
  const skr_status status = skr_path_builder_finish(svg->builder, path);
  if (status != SKR_ERROR_ARGUMENT)
    return status;
  skr_tree_warn(svg->tree, origin, "<%s> is not drawn: its coordinates are too large",
                skr_node_name(origin));
  return SKR_OK;
}

static void build_all(skr_svg *svg, const skr_node *origin, skr_path_reader reader) {
  skr_build_commands(svg->builder, &reader);
  if (*reader.next)
    skr_tree_warn(svg->tree, origin, "the %s of <%s> cannot be read from \"%.20s\" on",
                  reader.points_only ? "points" : "path data", skr_node_name(origin), reader.next);
}

skr_status skr_svg_parse_path(skr_svg *svg, const skr_node *origin, const char *data,
                              skr_path **path) {
  build_all(svg, origin, skr_read_path_data(data));
  SKR_TRY(skr_svg_finish_path(svg, origin, path));
  return *path ? SKR_OK : skr_path_builder_finish(svg->builder, path);
}

bool skr_shape_reader(const skr_svg *svg, const skr_item *item, skr_path_reader *reader) {
  const skr_tag tag = item->node->tag;
  if (tag == SKR_TAG_PATH) {
    const char *data = skr_element_path_data(&svg->dom, item->node, item->style);
    *reader = skr_read_path_data(data && skr_parse_keyword(data, "none", -1) < 0 ? data : "");
  } else if (tag == SKR_TAG_POLYLINE || tag == SKR_TAG_POLYGON) {
    const char *points = skr_svg_get(svg, item->node, SKR_ATTR_POINTS);
    *reader = skr_read_points(points ? points : "");
  } else {
    return false;
  }
  return true;
}

// A missing radius is the other one.
static skr_point read_radii(skr_svg *svg, const skr_item *item) {
  const double rx = skr_svg_nonnegative_length(svg, item, SKR_ATTR_RX, SKR_AXIS_X, -1);
  const double ry = skr_svg_nonnegative_length(svg, item, SKR_ATTR_RY, SKR_AXIS_Y, rx);
  return (skr_point){rx < 0 ? skr_max(ry, 0) : rx, skr_max(ry, 0)};
}

static skr_point read_point(skr_svg *svg, const skr_item *item, skr_attr x, skr_attr y) {
  return (skr_point){skr_svg_length(svg, item, x, SKR_AXIS_X, 0),
                     skr_svg_length(svg, item, y, SKR_AXIS_Y, 0)};
}

// Returns false if it has no area.
static bool read_ellipse(skr_svg *svg, const skr_item *item, skr_point *centre, skr_point *radii) {
  if (item->node->tag == SKR_TAG_CIRCLE)
    radii->x = radii->y = skr_svg_nonnegative_length(svg, item, SKR_ATTR_R, SKR_AXIS_DIAGONAL, 0);
  else
    *radii = read_radii(svg, item);
  *centre = read_point(svg, item, SKR_ATTR_CX, SKR_ATTR_CY);
  return radii->x > 0 && radii->y > 0;
}

// Each of these returns false, with nothing built, if the shape is not drawn.

static bool build_rect(skr_svg *svg, const skr_item *item) {
  const double width = skr_svg_nonnegative_length(svg, item, SKR_ATTR_WIDTH, SKR_AXIS_X, 0);
  const double height = skr_svg_nonnegative_length(svg, item, SKR_ATTR_HEIGHT, SKR_AXIS_Y, 0);
  if (width == 0 || height == 0)
    return false;
  const skr_point at = read_point(svg, item, SKR_ATTR_X, SKR_ATTR_Y), radii = read_radii(svg, item);
  skr_path_builder_rect(svg->builder, (skr_rect){at.x, at.y, at.x + width, at.y + height}, radii.x,
                        radii.y);
  return true;
}

static bool build_ellipse(skr_svg *svg, const skr_item *item) {
  skr_point centre, radii;
  if (!read_ellipse(svg, item, &centre, &radii))
    return false;
  skr_path_builder_ellipse(svg->builder, centre.x, centre.y, radii.x, radii.y);
  return true;
}

static bool build_line(skr_svg *svg, const skr_item *item) {
  const skr_point from = read_point(svg, item, SKR_ATTR_X1, SKR_ATTR_Y1);
  const skr_point to = read_point(svg, item, SKR_ATTR_X2, SKR_ATTR_Y2);
  skr_path_builder_move_to(svg->builder, from.x, from.y);
  skr_path_builder_line_to(svg->builder, to.x, to.y);
  return true;
}

static bool build_written(skr_svg *svg, const skr_item *item) {
  skr_path_reader reader;
  if (!skr_shape_reader(svg, item, &reader) || !*reader.next)
    return false;
  build_all(svg, item->node, reader);
  if (item->node->tag == SKR_TAG_POLYGON)
    skr_path_builder_close(svg->builder);
  return true;
}

// Finishes a path that lasts as long as the recording.
static skr_status keep_path(skr_svg *svg, const skr_node *origin, const skr_path **kept) {
  skr_path *path = NULL;
  SKR_TRY(skr_array_reserve(svg->env, &svg->paths, 1));
  SKR_TRY(skr_svg_finish_path(svg, origin, &path));
  if (path)
    svg->paths.items[svg->paths.count++] = path;
  *kept = path;
  return SKR_OK;
}

static skr_status build(skr_svg *svg, const skr_item *item, const skr_path **path) {
  const skr_tag tag = item->node->tag;
  const bool drawn = tag == SKR_TAG_RECT                               ? build_rect(svg, item)
                     : tag == SKR_TAG_CIRCLE || tag == SKR_TAG_ELLIPSE ? build_ellipse(svg, item)
                     : tag == SKR_TAG_LINE                             ? build_line(svg, item)
                                                                       : build_written(svg, item);
  return drawn ? keep_path(svg, item->node, path) : SKR_OK;
}

static bool is_written(skr_tag tag) {
  return tag == SKR_TAG_PATH || tag == SKR_TAG_POLYLINE || tag == SKR_TAG_POLYGON;
}

const skr_attribute *skr_written_outline(const skr_svg *svg, const skr_node *node) {
  return is_written(node->tag)
             ? skr_node_attribute(skr_svg_animated(svg, node),
                                  node->tag == SKR_TAG_PATH ? SKR_ATTR_D : SKR_ATTR_POINTS)
             : NULL;
}

static bool serves(const skr_outline *outline, const skr_item *item) {
  const skr_style *style = item->style;
  if (!outline->made)
    return false;
  if (is_written(item->node->tag))
    return outline->styled_data == style->geometry->d;
  return outline->geometry == style->geometry && outline->font == style->text &&
         outline->width == item->scope.width && outline->height == item->scope.height;
}

skr_status skr_svg_find_outline(skr_svg *svg, const skr_item *item, skr_outline **outline) {
  const skr_node *node = item->node;
  if (!svg->notes[node->index] && !item->style->geometry->d) {
    const skr_attribute *text = skr_written_outline(svg, node);
    if (text)
      svg->notes[node->index] = svg->notes[skr_svg_twin(svg, node, text)->index];
  }
  skr_outline *note = *outline = skr_svg_note(svg, node, sizeof *note);
  if (!note)
    return skr_memory_failure(svg->env);
  if (serves(note, item))
    return SKR_OK;
  *note = (skr_outline){.made = true,
                        .styled_data = item->style->geometry->d,
                        .geometry = item->style->geometry,
                        .font = item->style->text,
                        .width = item->scope.width,
                        .height = item->scope.height};
  return build(svg, item, &note->path);
}

skr_status skr_svg_outline(skr_svg *svg, const skr_item *item, const skr_path **path) {
  const skr_tag tag = item->node->tag;
  *path = NULL;
  if (!is_written(tag) && tag != SKR_TAG_RECT && tag != SKR_TAG_CIRCLE && tag != SKR_TAG_ELLIPSE &&
      tag != SKR_TAG_LINE)
    return SKR_OK;
  skr_outline *outline = NULL;
  SKR_TRY(skr_svg_find_outline(svg, item, &outline));
  *path = outline->path;
  return SKR_OK;
}

double skr_svg_path_length(skr_svg *svg, const skr_node *node, const skr_path *path) {
  skr_outline *outline = is_written(node->tag) ? svg->notes[node->index] : NULL;
  if (!outline || outline->path != path)
    return skr_path_length(path);
  if (outline->length == 0)
    outline->length = skr_path_length(path);
  return outline->length;
}

// A chart has points of a few sizes. Each slot holds the last size that fell into it.
enum { DISC_BITS = 6 };

typedef struct skr_disc {
  skr_point radii;
  const skr_path *path;
} skr_disc;

skr_status skr_svg_disc(skr_svg *svg, const skr_item *item, const skr_path **path,
                        skr_point *centre) {
  skr_point radii;
  *path = NULL;
  if (!read_ellipse(svg, item, centre, &radii))
    return SKR_OK;
  if (!svg->discs)
    svg->discs = skr_alloc_zeroed(svg->env, 1 << DISC_BITS, sizeof *svg->discs);
  if (!svg->discs)
    return skr_memory_failure(svg->env);
  const double sum = radii.x + 3 * radii.y;
  uint64_t bits = 0;
  memcpy(&bits, &sum, sizeof bits);
  skr_disc *disc = &svg->discs[(bits ^ bits >> 32) * 0x9e3779b97f4a7c15u >> (64 - DISC_BITS)];
  if (disc->radii.x != radii.x || disc->radii.y != radii.y) {
    skr_path_builder_ellipse(svg->builder, 0, 0, radii.x, radii.y);
    SKR_TRY(keep_path(svg, item->node, &disc->path));
    disc->radii = radii;
  }
  *path = disc->path;
  return SKR_OK;
}
