// Finds an element's place on its offset-path; see offset_path.h.
//
// For an SVG element, the path is in its parent's user space, and percentages in a shape or a ray
// are of the viewport. For an HTML box, the path starts at the box's own corner.
#include "svg/animation/offset_path.h"

#include "css/animation/animation.h"
#include "geometry/measure.h"
#include "svg/effects/effects.h"

typedef struct placement {
  skr_point point, direction;
} placement;

// The offset starting position: where a ray starts unless it says otherwise.
static skr_point starting_position(const skr_geometry_style *geometry, const skr_scope *scope,
                                   skr_rect box) {
  const skr_lengths position = geometry->offset_position;
  if (position.count == 2)
    return (skr_point){skr_scope_resolve(scope, position.items[0], SKR_AXIS_X),
                       skr_scope_resolve(scope, position.items[1], SKR_AXIS_Y)};
  return position.count ? (skr_point){box.x0, box.y0} // auto
                        : (skr_point){scope->width / 2, scope->height / 2};
}

// What 100% of a ray is.
static double ray_length(int size, skr_point start, skr_point direction, const skr_scope *scope) {
  enum { CLOSEST_SIDE, CLOSEST_CORNER, FARTHEST_SIDE, FARTHEST_CORNER };
  double (*const pick)(double, double) = size <= CLOSEST_CORNER ? fmin : fmax;
  const double across = pick(fabs(start.x), fabs(scope->width - start.x));
  const double down = pick(fabs(start.y), fabs(scope->height - start.y));
  if (size == CLOSEST_SIDE || size == FARTHEST_SIDE)
    return pick(across, down);
  if (size == CLOSEST_CORNER || size == FARTHEST_CORNER)
    return hypot(across, down);
  // To the side that it points at.
  const double x = direction.x > 0 ? scope->width - start.x : start.x;
  const double y = direction.y > 0 ? scope->height - start.y : start.y;
  return skr_max(fmin(x / fabs(direction.x), y / fabs(direction.y)), 0);
}

static placement along_ray(const skr_geometry_style *geometry, const skr_scope *scope,
                           skr_rect box) {
  const skr_lengths ray = geometry->offset_path.shape->lengths;
  const skr_affine turn = skr_rotation(ray.items[SKR_RAY_ANGLE].pixels);
  const skr_point direction = {turn.b, -turn.a}; // 0 degrees is up
  skr_point start = starting_position(geometry, scope, box);
  if (ray.count == SKR_RAY_LENGTHS)
    start = (skr_point){skr_scope_resolve(scope, ray.items[SKR_RAY_START], SKR_AXIS_X),
                        skr_scope_resolve(scope, ray.items[SKR_RAY_START + 1], SKR_AXIS_Y)};
  double length = ray_length((int)lround(ray.items[SKR_RAY_SIZE].pixels), start, direction, scope);
  if (ray.items[SKR_RAY_CONTAIN].pixels >= 0.5)
    length = skr_max(length - skr_max(box.x1 - box.x0, box.y1 - box.y0) / 2, 0);
  const double distance = skr_length_resolve(geometry->offset_distance, length);
  return (placement){{start.x + distance * direction.x, start.y + distance * direction.y},
                     direction};
}

// The caller releases the path, which may be NULL.
static skr_status find_path(skr_svg *svg, const skr_node *element, skr_css_clip way,
                            const skr_scope *scope, skr_path **path) {
  if (way.shape)
    return skr_svg_build_basic_shape(svg, element, way.shape, scope, path);
  skr_item item;
  const skr_path *outline = NULL;
  if (way.link->target) {
    SKR_TRY(skr_svg_item_in_place(svg, way.link->target, &item));
    SKR_TRY(skr_svg_outline(svg, &item, &outline));
  } else {
    skr_svg_warn_missing(svg, element, way.link->url);
  }
  *path = outline ? skr_path_retain(outline) : NULL;
  return SKR_OK;
}

// A closed path goes round and round, and any other ends at its ends.
static skr_status along_path(skr_svg *svg, const skr_node *element,
                             const skr_geometry_style *geometry, const skr_scope *scope,
                             placement *found) {
  skr_path *path = NULL;
  SKR_TRY(find_path(svg, element, geometry->offset_path, scope, &path));
  if (!path)
    return SKR_OK;
  skr_measure measure;
  skr_rect bounds;
  skr_status status = skr_measure_init(svg->env, &measure, path, NULL);
  if (status == SKR_OK && measure.length > 0) {
    const double distance = skr_length_resolve(geometry->offset_distance, measure.length);
    skr_measure_at(&measure,
                   measure.closed ? distance - floor(distance / measure.length) * measure.length
                                  : skr_clamp(distance, 0, measure.length),
                   &found->point, &found->direction);
  } else if (skr_path_bounds(path, NULL, NULL, &bounds)) {
    found->point = (skr_point){bounds.x0, bounds.y0};
  }
  if (status == SKR_OK)
    status = skr_svg_charge(svg, path->segment_count);
  skr_measure_free(&measure);
  skr_path_release(path);
  return status;
}

static skr_status find_placement(skr_svg *svg, const skr_node *element, const skr_style *style,
                                 skr_rect box, placement *found) {
  const skr_css_shape *shape = style->geometry->offset_path.shape;
  skr_item item;
  SKR_TRY(skr_svg_item_in_place(svg, element, &item));
  if (!shape || shape->kind != SKR_CSS_SHAPE_RAY)
    return along_path(svg, element, style->geometry, &item.scope, found);
  *found = along_ray(style->geometry, &item.scope, box);
  return SKR_OK;
}

skr_affine skr_offset_transform(const skr_dom *dom, const skr_node *element, const skr_style *style,
                                skr_rect box, skr_point origin) {
  const skr_geometry_style *geometry = style->geometry;
  placement at = {.direction = {1, 0}};
  if (!dom->svg)
    return SKR_IDENTITY;
  skr_styler_keep_failure(dom->styler, find_placement(dom->svg, element, style, box, &at));
  // An HTML box's caller moves the default origin to its centre afterwards.
  if (skr_node_is_html(element) && !geometry->transform_origin.count)
    origin = (skr_point){(box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2};
  skr_point anchor = origin;
  if (geometry->offset_anchor.count)
    anchor =
        (skr_point){box.x0 + skr_length_resolve(geometry->offset_anchor.items[0], box.x1 - box.x0),
                    box.y0 + skr_length_resolve(geometry->offset_anchor.items[1], box.y1 - box.y0)};
  const skr_offset_rotate rotate = geometry->offset_rotate;
  const double heading = rotate.fixed ? 0 : atan2(at.direction.y, at.direction.x) * 180 / SKR_PI;
  return skr_concat(skr_concat(skr_translation(at.point.x - origin.x, at.point.y - origin.y),
                               skr_rotation(heading + rotate.degrees)),
                    skr_translation(origin.x - anchor.x, origin.y - anchor.y));
}
