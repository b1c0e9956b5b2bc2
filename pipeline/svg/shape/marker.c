// Markers: the symbols, such as arrowheads, that are drawn at a shape's vertices.
//
// A marker is recorded once, as a fragment, and that is drawn at each vertex. Two cases need more.
// If the marker uses context-fill or context-stroke, it is recorded again whenever the shape's
// colours differ from the last ones. And if the shape has a gradient or a pattern, which must not
// move with the marker, the marker is drawn anew at each vertex, unless it is known not to use
// them.
#include "svg/shape/shape.h"

#include "svg/external.h"
#include "svg/paint/paint.h"

#include <string.h>

typedef enum orientation { ORIENT_AUTO, ORIENT_START_REVERSED, ORIENT_FIXED } orientation;
typedef enum marker_position { MARKER_START, MARKER_MID, MARKER_END } marker_position;

// The initial value of markerWidth and markerHeight.
enum { INITIAL_SIZE = 3 };

// A marker element's cache entry. "Marker space" has its origin at the vertex, where refX and refY
// go.
typedef struct marker {
  bool ready;
  skr_item item;           // the marker element
  bool visible;            // its viewport and its view box have an area
  bool scales_with_stroke; // markerUnits is strokeWidth
  orientation orient;
  double degrees;     // for ORIENT_FIXED
  skr_rect viewport;  // in marker space
  skr_affine content; // from the children's user space to marker space
  skr_recorded recorded;
  bool uses_context_paint;
  skr_color context_colors[2]; // the shape's fill and stroke when it was recorded
} marker;

static skr_status read_marker(skr_svg *svg, const skr_node *node, marker *m) {
  SKR_TRY(skr_svg_item_in_place(svg, node, &m->item));
  const skr_item *item = &m->item;
  m->ready = true;
  m->scales_with_stroke =
      !skr_is_keyword(skr_svg_get(svg, node, SKR_ATTR_MARKER_UNITS), "userSpaceOnUse");
  const char *orient = skr_svg_get(svg, node, SKR_ATTR_ORIENT);
  m->orient = skr_parse_keyword(orient, "auto auto-start-reverse", ORIENT_FIXED);
  skr_parse_angle(orient, &m->degrees);

  const skr_rect viewport = {
      0, 0, skr_svg_length(svg, item, SKR_ATTR_MARKER_WIDTH, SKR_AXIS_X, INITIAL_SIZE),
      skr_svg_length(svg, item, SKR_ATTR_MARKER_HEIGHT, SKR_AXIS_Y, INITIAL_SIZE)};
  skr_rect view_box = viewport;
  skr_svg_view_box(svg, node, &view_box);
  const skr_affine fit =
      skr_fit_view_box(view_box, viewport, skr_svg_get(svg, node, SKR_ATTR_PRESERVE_ASPECT_RATIO));
  const skr_point ref =
      skr_map_point(fit, skr_svg_point(svg, item, SKR_ATTR_REF_X, SKR_ATTR_REF_Y));
  const skr_affine shift = skr_translation(-ref.x, -ref.y);
  m->viewport = skr_map_rect(shift, viewport);
  m->content = skr_concat(shift, fit);
  m->visible =
      !skr_rect_empty(viewport) && !skr_rect_empty(view_box) && skr_affine_usable(m->content);
  return SKR_OK;
}

// `*found` is NULL if there is nothing to draw.
static skr_status find_marker(skr_svg *svg, const skr_node *origin, const skr_link *link,
                              marker **found) {
  *found = NULL;
  const skr_node *node = skr_svg_resolve_link(svg, origin, link, SKR_TAG_MARKER);
  if (!node || skr_svg_is_circular(svg, origin, node))
    return SKR_OK;
  marker *m = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &m));
  if (!m->ready)
    SKR_TRY(read_marker(svg, node, m));
  *found = m->visible ? m : NULL;
  return SKR_OK;
}

// An skr_content_recorder that draws a marker element in marker space.
static skr_status draw_content(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  const marker *m = svg->cache_entries[item->node->index];
  SKR_TRY(skr_canvas_save(svg->canvas));
  if (item->style->clips_overflow)
    SKR_TRY(skr_canvas_clip_rect(svg->canvas, m->viewport));
  skr_canvas_transform(svg->canvas, &m->content);
  skr_reference reference;
  skr_extent inside = SKR_NO_EXTENT;
  SKR_TRY(skr_svg_enter_reference(svg, item->node, &reference));
  SKR_TRY(skr_svg_leave_reference(
      svg, skr_svg_record_with_effects(svg, item, skr_svg_record_children, &inside)));
  extent->painted = skr_map_rect(m->content, inside.painted);
  if (item->style->clips_overflow)
    extent->painted = skr_clip_box(extent->painted, m->viewport);
  return skr_canvas_restore(svg->canvas);
}

// What the markers of one shape share.
typedef struct marked_shape {
  skr_context_element context_element;
  bool has_only_colors; // neither its fill nor its stroke is a gradient or a pattern
  skr_color colors[2];  // its fill and stroke, in that case
  double stroke_width;
} marked_shape;

static bool same_colors(const skr_color a[2], const skr_color b[2]) {
  return skr_same_color(a[0], b[0]) && skr_same_color(a[1], b[1]);
}

// Draws a marker in marker space, and sets `painted` to its box there. Whether it uses context
// paint is found by watching a counter while it is recorded, since any descendant or nested
// reference may do so.
static skr_status draw_marker(skr_svg *svg, marked_shape *shape, marker *m, skr_rect *painted) {
  const bool reusable = m->recorded.done &&
                        (!m->uses_context_paint ||
                         (shape->has_only_colors && same_colors(m->context_colors, shape->colors)));
  skr_item item = m->item;
  item.scope.context_element = &shape->context_element;
  item.scope.wanted_boxes = SKR_WANT_PAINTED;
  if (reusable) {
    SKR_TRY(skr_svg_charge(svg, m->recorded.instances));
    svg->context_paint_reads += m->uses_context_paint;
  } else if (shape->has_only_colors) {
    const uint64_t reads = svg->context_paint_reads;
    SKR_TRY(skr_svg_record_fragment(svg, &item, draw_content, &m->recorded));
    m->uses_context_paint = svg->context_paint_reads != reads;
    memcpy(m->context_colors, shape->colors, sizeof m->context_colors);
  } else {
    skr_extent extent = SKR_NO_EXTENT;
    SKR_TRY(draw_content(svg, &item, &extent));
    *painted = extent.painted;
    return SKR_OK;
  }
  *painted = m->recorded.extent.painted;
  return skr_canvas_draw_fragment(svg->canvas, m->recorded.fragment);
}

// Draws a marker at one vertex.
static skr_status place_marker(skr_svg *svg, marked_shape *shape, marker *m, skr_vertex vertex,
                               marker_position position, skr_extent *extent) {
  double degrees = m->orient == ORIENT_FIXED ? m->degrees : vertex.degrees;
  if (m->orient == ORIENT_START_REVERSED && position == MARKER_START)
    degrees += 180;
  const double scale = m->scales_with_stroke ? shape->stroke_width : 1;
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

// Draws the marker of one property at its vertices.
static skr_status place_linked(const skr_visit *visit, marked_shape *shape,
                               const skr_vertices *vertices, marker_position position,
                               skr_extent *extent) {
  marker *m = NULL;
  SKR_TRY(find_marker(visit->svg, visit->origin, visit->link, &m));
  const size_t last = vertices->count - 1;
  const size_t bounds[][2] = {
      [MARKER_START] = {0, 1}, [MARKER_MID] = {1, last}, [MARKER_END] = {last, last + 1}};
  for (size_t i = bounds[position][0]; m && i < bounds[position][1]; i++)
    SKR_TRY(place_marker(visit->svg, shape, m, vertices->items[i], position, extent));
  return SKR_OK;
}

static skr_status place_markers(skr_svg *svg, const skr_item *item, skr_rect box,
                                const skr_vertices *vertices, skr_extent *extent) {
  const skr_line_style *line = item->style->line;
  marked_shape shape = {.context_element = {.item = item,
                                            .transform = skr_canvas_get_transform(svg->canvas),
                                            .box = box,
                                            .has_box = true}};
  shape.has_only_colors = skr_svg_paint_color(svg, item, SKR_STEP_FILL, &shape.colors[0]) &&
                          skr_svg_paint_color(svg, item, SKR_STEP_STROKE, &shape.colors[1]);
  shape.stroke_width = skr_scope_resolve(&item->scope, line->width, SKR_AXIS_DIAGONAL);
  svg->scale_reads += item->style->effects->non_scaling_stroke;
  if (item->style->effects->non_scaling_stroke)
    shape.stroke_width /= skr_svg_mean_scale(svg);

  const skr_link *links[] = {line->marker_start, line->marker_mid, line->marker_end};
  for (marker_position position = MARKER_START; position <= MARKER_END; position++) {
    skr_visit visit;
    SKR_TRY(skr_svg_visit(svg, item->node, links[position], &visit));
    SKR_TRY(skr_svg_end_visit(&visit, place_linked(&visit, &shape, vertices, position, extent)));
  }
  return SKR_OK;
}

skr_status skr_svg_draw_markers(skr_svg *svg, const skr_item *item, const skr_path *path,
                                skr_rect box, skr_extent *extent) {
  const skr_scope *scope = &item->scope;
  if (item->style->hidden || scope->purpose == SKR_TO_CLIP ||
      (scope->purpose == SKR_TO_MEASURE && !(scope->wanted_boxes & SKR_WANT_PAINTED)))
    return SKR_OK;
  SKR_TRY(skr_svg_charge_measuring(svg, item, path));
  skr_vertices vertices = {0};
  skr_status status = skr_svg_find_vertices(svg, item, path, &vertices);
  if (status == SKR_OK && vertices.count)
    status = place_markers(svg, item, box, &vertices, extent);
  skr_free(vertices.items);
  return status;
}
