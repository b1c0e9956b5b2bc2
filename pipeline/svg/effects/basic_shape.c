// The basic shapes of CSS, as clip paths: inset(), circle(), ellipse(), polygon() and path().
//
// Each is built in coordinates that start at the corner of its reference box. That box is passed as
// an skr_scope, so that percentages resolve against its size. skr_css_shape_kind says which lengths
// each shape has.
#include "svg/effects/effects.h"

#include "geometry/path.h"
#include "svg/shape/shape.h"

static skr_point point_at(const skr_length *lengths, const skr_scope *box) {
  return (skr_point){skr_scope_resolve(box, lengths[0], SKR_AXIS_X),
                     skr_scope_resolve(box, lengths[1], SKR_AXIS_Y)};
}

// As for border-radius: if the radii along any side would overlap, all shrink by the same factor.
// The corners go clockwise from the top left.
static void fit_radii(skr_point radii[4], double width, double height) {
  const double across = skr_max(radii[0].x + radii[1].x, radii[2].x + radii[3].x);
  const double down = skr_max(radii[0].y + radii[3].y, radii[1].y + radii[2].y);
  const double scale =
      skr_min(across > width ? width / across : 1, down > height ? height / down : 1);
  for (int i = 0; i < 4; i++)
    radii[i] = (skr_point){radii[i].x * scale, radii[i].y * scale};
}

static void build_inset(skr_path_builder *builder, const skr_length *lengths,
                        const skr_scope *box) {
  const skr_rect r = {skr_scope_resolve(box, lengths[SKR_LEFT], SKR_AXIS_X),
                      skr_scope_resolve(box, lengths[SKR_TOP], SKR_AXIS_Y),
                      box->width - skr_scope_resolve(box, lengths[SKR_RIGHT], SKR_AXIS_X),
                      box->height - skr_scope_resolve(box, lengths[SKR_BOTTOM], SKR_AXIS_Y)};
  if (skr_rect_empty(r))
    return;
  skr_point radii[4];
  for (size_t i = 0; i < 4; i++) {
    const skr_point radius = point_at(&lengths[4 + 2 * i], box);
    radii[i] = radius.x > 0 && radius.y > 0 ? radius : (skr_point){0, 0};
  }
  fit_radii(radii, r.x1 - r.x0, r.y1 - r.y0);
  // A conic with the weight 1/sqrt(2) is a quarter of an ellipse.
  skr_path_builder_move_to(builder, r.x0, r.y0 + radii[0].y);
  skr_path_builder_conic_to(builder, r.x0, r.y0, r.x0 + radii[0].x, r.y0, M_SQRT1_2);
  skr_path_builder_line_to(builder, r.x1 - radii[1].x, r.y0);
  skr_path_builder_conic_to(builder, r.x1, r.y0, r.x1, r.y0 + radii[1].y, M_SQRT1_2);
  skr_path_builder_line_to(builder, r.x1, r.y1 - radii[2].y);
  skr_path_builder_conic_to(builder, r.x1, r.y1, r.x1 - radii[2].x, r.y1, M_SQRT1_2);
  skr_path_builder_line_to(builder, r.x0 + radii[3].x, r.y1);
  skr_path_builder_conic_to(builder, r.x0, r.y1, r.x0, r.y1 - radii[3].y, M_SQRT1_2);
  skr_path_builder_close(builder);
}

// Of two offsets from the centre, the size of the larger for farthest-side, or else of the smaller.
static double side_distance(bool farthest, double a, double b) {
  return farthest ? skr_max(fabs(a), fabs(b)) : skr_min(fabs(a), fabs(b));
}

// The lengths are the centre and then one or two radii. An auto radius reaches a side of the box.
static void build_ellipse(skr_path_builder *builder, const skr_css_shape *shape,
                          const skr_scope *box) {
  const skr_length *lengths = shape->lengths.items;
  const bool circle = shape->kind == SKR_CSS_SHAPE_CIRCLE, *farthest = shape->farthest_side;
  const skr_point centre = point_at(lengths, box);
  skr_point radii = {side_distance(farthest[0], centre.x, box->width - centre.x),
                     side_distance(farthest[circle ? 0 : 1], centre.y, box->height - centre.y)};
  if (circle) {
    radii.x = radii.y = lengths[2].kind == SKR_LENGTH_AUTO
                            ? side_distance(farthest[0], radii.x, radii.y)
                            : skr_scope_resolve(box, lengths[2], SKR_AXIS_DIAGONAL);
  } else {
    const skr_point given = point_at(&lengths[2], box);
    radii.x = lengths[2].kind == SKR_LENGTH_AUTO ? radii.x : given.x;
    radii.y = lengths[3].kind == SKR_LENGTH_AUTO ? radii.y : given.y;
  }
  if (radii.x > 0 && radii.y > 0)
    skr_path_builder_ellipse(builder, centre.x, centre.y, radii.x, radii.y);
}

static void build_polygon(skr_path_builder *builder, skr_lengths lengths, const skr_scope *box) {
  for (size_t i = 0; i + 1 < lengths.count; i += 2) {
    const skr_point point = point_at(&lengths.items[i], box);
    (i ? skr_path_builder_line_to : skr_path_builder_move_to)(builder, point.x, point.y);
  }
  skr_path_builder_close(builder);
}

skr_status skr_svg_build_basic_shape(skr_svg *svg, const skr_node *origin,
                                     const skr_css_shape *shape, const skr_scope *box,
                                     skr_path **path) {
  if (shape->kind == SKR_CSS_SHAPE_PATH)
    return skr_svg_parse_path(svg, origin, shape->path_data, path);
  if (shape->kind == SKR_CSS_SHAPE_INSET)
    build_inset(svg->builder, shape->lengths.items, box);
  else if (shape->kind == SKR_CSS_SHAPE_POLYGON)
    build_polygon(svg->builder, shape->lengths, box);
  else
    build_ellipse(svg->builder, shape, box);
  return skr_svg_finish_path(svg, origin, path);
}

static skr_status record(skr_svg *svg, const skr_path *path, skr_fill_rule rule,
                         skr_fragment *fragment) {
  const skr_paint opaque = SKR_PAINT_INIT;
  SKR_TRY(skr_svg_charge(svg, path->segment_count));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(skr_canvas_fill(svg->canvas, path, rule, &opaque));
  return skr_canvas_end_fragment(svg->canvas, fragment);
}

skr_status skr_svg_apply_basic_shape(skr_svg *svg, const skr_item *item, const skr_css_shape *shape,
                                     const skr_extent *extent, skr_effects *effects) {
  skr_rect box = {0, 0, item->scope.width, item->scope.height};
  if (shape->box != SKR_BOX_VIEW)
    box = shape->box == SKR_BOX_FILL ? extent->geometry
                                     : skr_rect_union(extent->geometry, extent->painted);
  const skr_scope size = {.width = box.x1 - box.x0, .height = box.y1 - box.y0};
  skr_path *path = NULL;
  if (size.width >= 0) // or else there is no box
    SKR_TRY(skr_svg_build_basic_shape(svg, item->node, shape, &size, &path));
  if (!path) {
    effects->opacity = 0;
    return SKR_OK;
  }
  effects->clip_transform = skr_translation(box.x0, box.y0);
  const skr_status status = record(svg, path, shape->rule, &effects->clip);
  skr_path_release(path);
  return status;
}
