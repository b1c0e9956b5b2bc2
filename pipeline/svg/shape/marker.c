// Markers. Each is recorded once and stamped at the vertices. One that takes its colours from the
// shape is recorded again when these change, and is drawn in place if they are gradients or
// patterns, which do not move with it.
#include "svg/shape/shape.h"

#include "svg/paint/paint.h"

#include <string.h>

typedef enum orientation { ORIENT_AUTO, ORIENT_START_REVERSED, ORIENT_FIXED } orientation;

typedef struct marker {
  skr_item item;
  bool ready, drawn;
  bool scales; // with the stroke's width
  orientation orient;
  double degrees;
  skr_rect port;      // about the reference point, as is the next
  skr_affine content; // from the children's user space
  skr_recorded stamp;
  bool reads_host;
  skr_color host_colors[2]; // that the stamp was recorded with
} marker;

static skr_status read_marker(skr_svg *svg, const skr_node *node, marker *m) {
  SKR_TRY(skr_svg_item_in_place(svg, node, &m->item));
  const skr_item *item = &m->item;
  m->ready = true;
  m->scales = skr_parse_keyword(skr_svg_get(svg, node, SKR_ATTR_MARKER_UNITS), "userSpaceOnUse", 1);
  const char *orient = skr_svg_get(svg, node, SKR_ATTR_ORIENT);
  m->orient = skr_parse_keyword(orient, "auto auto-start-reverse", ORIENT_FIXED);
  skr_parse_angle(orient, &m->degrees);

  const skr_rect port = {0, 0, skr_svg_length(svg, item, SKR_ATTR_MARKER_WIDTH, SKR_AXIS_X, 3),
                         skr_svg_length(svg, item, SKR_ATTR_MARKER_HEIGHT, SKR_AXIS_Y, 3)};
  skr_rect view = port;
  skr_svg_view_box(svg, node, &view);
  const skr_affine fit =
      skr_fit_view_box(view, port, skr_svg_get(svg, node, SKR_ATTR_PRESERVE_ASPECT_RATIO));
  const skr_point reference =
      skr_map_point(fit, (skr_point){skr_svg_length(svg, item, SKR_ATTR_REF_X, SKR_AXIS_X, 0),
                                     skr_svg_length(svg, item, SKR_ATTR_REF_Y, SKR_AXIS_Y, 0)});
  const skr_affine shift = skr_translation(-reference.x, -reference.y);
  m->port = skr_map_rect(shift, port);
  m->content = skr_concat(shift, fit);
  m->drawn = !skr_rect_empty(port) && !skr_rect_empty(view) && skr_affine_usable(m->content);
  return SKR_OK;
}

// NULL if there is nothing to draw.
static skr_status find_marker(skr_svg *svg, const skr_node *origin, const skr_link *link,
                              marker **found) {
  *found = NULL;
  const skr_node *node = link ? skr_svg_resolve(svg, origin, link, SKR_TAG_MARKER) : NULL;
  if (!node || skr_svg_circular(svg, origin, node))
    return SKR_OK;
  marker *m = skr_svg_note(svg, node, sizeof *m);
  if (!m)
    return skr_memory_failure(svg->env);
  if (!m->ready)
    SKR_TRY(read_marker(svg, node, m));
  *found = m->drawn ? m : NULL;
  return SKR_OK;
}

// Draws a marker element about its reference point.
static skr_status draw_content(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  const marker *m = svg->notes[item->node->index];
  SKR_TRY(skr_canvas_save(svg->canvas));
  if (item->style->clips_overflow)
    SKR_TRY(skr_canvas_clip_rect(svg->canvas, m->port));
  skr_canvas_transform(svg->canvas, &m->content);
  skr_visit visit;
  skr_extent inside = SKR_NO_EXTENT;
  SKR_TRY(skr_svg_enter(svg, item->node, &visit));
  SKR_TRY(skr_svg_leave(svg, skr_svg_with_effects(svg, item, skr_svg_record_children, &inside)));
  extent->painted = skr_map_rect(m->content, inside.painted);
  if (item->style->clips_overflow)
    extent->painted = skr_clip_box(extent->painted, m->port);
  return skr_canvas_restore(svg->canvas);
}

// What the markers of one shape share.
typedef struct marked {
  skr_host host;
  bool plain; // the shape's paints are colours
  skr_color colors[2];
  double stroke_width;
} marked;

static bool same_colors(const skr_color a[2], const skr_color b[2]) {
  return skr_same_color(a[0], b[0]) && skr_same_color(a[1], b[1]);
}

// Sets `painted` to the marker's box about its reference point.
static skr_status draw_marker(skr_svg *svg, marked *shape, marker *m, skr_rect *painted) {
  const bool stamp_serves =
      m->stamp.done &&
      (!m->reads_host || (shape->plain && same_colors(m->host_colors, shape->colors)));
  skr_item item = m->item;
  item.scope.host = &shape->host;
  item.scope.wanted_boxes = SKR_WANT_PAINTED;
  if (stamp_serves) {
    SKR_TRY(skr_svg_charge(svg, m->stamp.instances));
    svg->host_reads += m->reads_host;
  } else if (shape->plain) {
    const uint64_t reads = svg->host_reads;
    SKR_TRY(skr_svg_record(svg, &item, draw_content, &m->stamp));
    m->reads_host = svg->host_reads != reads;
    memcpy(m->host_colors, shape->colors, sizeof m->host_colors);
  } else {
    skr_extent extent = SKR_NO_EXTENT;
    SKR_TRY(draw_content(svg, &item, &extent));
    *painted = extent.painted;
    return SKR_OK;
  }
  *painted = m->stamp.extent.painted;
  return skr_canvas_draw_fragment(svg->canvas, m->stamp.fragment);
}

static skr_status place_marker(skr_svg *svg, marked *shape, marker *m, skr_vertex vertex,
                               bool at_start, skr_extent *extent) {
  if (!m)
    return SKR_OK;
  double degrees = m->orient == ORIENT_FIXED ? m->degrees : vertex.degrees;
  if (m->orient == ORIENT_START_REVERSED && at_start)
    degrees += 180;
  const double scale = m->scales ? shape->stroke_width : 1;
  const skr_affine placement =
      skr_concat(skr_translation(vertex.at.x, vertex.at.y),
                 skr_concat(skr_rotation(degrees), skr_scaling(scale, scale)));
  if (!skr_affine_usable(placement))
    return SKR_OK;
  skr_rect painted;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_transform(svg->canvas, &placement);
  SKR_TRY(draw_marker(svg, shape, m, &painted));
  extent->painted = skr_rect_union(extent->painted, skr_map_rect(placement, painted));
  return skr_canvas_restore(svg->canvas);
}

static skr_status place_markers(skr_svg *svg, const skr_item *item, skr_rect box,
                                const skr_vertices *vertices, skr_extent *extent) {
  const skr_line_style *line = item->style->line;
  marker *start = NULL, *mid = NULL, *end = NULL;
  SKR_TRY(find_marker(svg, item->node, line->marker_start, &start));
  SKR_TRY(find_marker(svg, item->node, line->marker_mid, &mid));
  SKR_TRY(find_marker(svg, item->node, line->marker_end, &end));
  marked shape = {.host = {item, NULL, skr_canvas_get_transform(svg->canvas), box, true}};
  shape.plain = skr_svg_plain_color(svg, item, SKR_STEP_FILL, &shape.colors[0]) &&
                skr_svg_plain_color(svg, item, SKR_STEP_STROKE, &shape.colors[1]);
  shape.stroke_width = skr_scope_resolve(&item->scope, line->width, SKR_AXIS_DIAGONAL);
  if (item->style->effects->non_scaling_stroke)
    shape.stroke_width /= skr_svg_mean_scale(svg);

  const size_t last = vertices->count - 1;
  SKR_TRY(place_marker(svg, &shape, start, vertices->items[0], true, extent));
  for (size_t i = 1; mid && i < last; i++)
    SKR_TRY(place_marker(svg, &shape, mid, vertices->items[i], false, extent));
  return place_marker(svg, &shape, end, vertices->items[last], false, extent);
}

skr_status skr_svg_markers(skr_svg *svg, const skr_item *item, const skr_path *path, skr_rect box,
                           skr_extent *extent) {
  const skr_scope *scope = &item->scope;
  if (item->style->hidden || scope->purpose == SKR_TO_CLIP ||
      (scope->purpose == SKR_TO_MEASURE && !(scope->wanted_boxes & SKR_WANT_PAINTED)))
    return SKR_OK;
  SKR_TRY(skr_svg_count_measuring(svg, item, path));
  skr_vertices vertices = {0};
  skr_status status = skr_svg_vertices(svg, item, path, &vertices);
  if (status == SKR_OK && vertices.count)
    status = place_markers(svg, item, box, &vertices, extent);
  skr_free(vertices.items);
  return status;
}
