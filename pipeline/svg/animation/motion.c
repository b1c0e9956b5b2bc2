// animateMotion, which moves an element along a path or through a list of points. The result is a
// transform that applies outside the element's own.
#include "svg/animation/function.h"

#include "svg/shape/path_data.h"
#include "svg/usage.h"

// A point on the way, and the direction of travel there, which need not be a unit vector.
typedef struct place {
  skr_point point, direction;
} place;

void skr_free_motion_path(skr_motion_path *path) {
  skr_measure_free(&path->measure);
  skr_free(path->vertices.items);
}

// ---- The way

static skr_point parse_point(const char *text) {
  skr_point point = {0, 0};
  if (text && skr_scan_list_number(&text, &point.x))
    skr_scan_list_number(&text, &point.y);
  return point;
}

static skr_status build_from_data(skr_svg *svg, skr_motion_path *way, skr_path_builder *builder) {
  const char *data =
      skr_svg_get(svg, way->source, way->source->tag == SKR_TAG_PATH ? SKR_ATTR_D : SKR_ATTR_PATH);
  skr_path_reader reader = skr_read_path_data(data ? data : "");
  for (skr_command command = {0}; skr_path_reader_next(&reader, &command);) {
    skr_build_command(builder, &command);
    SKR_TRY(skr_array_push(svg->env, &way->vertices, command.to));
  }
  return SKR_OK;
}

static skr_status build_from_values(skr_svg *svg, skr_animation_function *f,
                                    skr_path_builder *builder) {
  for (size_t i = 0; i < f->values.count; i++) {
    skr_point point = parse_point(f->values.items[i]);
    if (f->form == SKR_FORM_FROM_BY && i == 1)
      point =
          (skr_point){point.x + f->path.vertices.items[0].x, point.y + f->path.vertices.items[0].y};
    (i ? skr_path_builder_line_to : skr_path_builder_move_to)(builder, point.x, point.y);
    SKR_TRY(skr_array_push(svg->env, &f->path.vertices, point));
  }
  return SKR_OK;
}

// The way is measured once, unless its path is animated too.
static skr_status measure_way(skr_svg *svg, skr_animation_function *f) {
  skr_motion_path *way = &f->path;
  const bool is_animated = way->source && skr_overlay_find(&svg->dom.overlay, way->source);
  if (way->is_current && !is_animated)
    return SKR_OK;
  way->is_current = false;
  way->vertices.count = 0;
  skr_measure_free(&way->measure);
  skr_path_builder *builder = NULL;
  skr_path *path = NULL;
  SKR_TRY(skr_path_builder_create(svg->context, &builder));
  skr_status status =
      way->source ? build_from_data(svg, way, builder) : build_from_values(svg, f, builder);
  if (status == SKR_OK)
    status = skr_path_builder_finish(builder, &path);
  if (status == SKR_OK)
    status = skr_measure_init(svg->env, &way->measure, path, NULL);
  skr_path_release(path);
  skr_path_builder_destroy(builder);
  if (status == SKR_ERROR_ARGUMENT) // its coordinates have overflowed
    way->vertices.count = 0;
  else
    SKR_TRY(status);
  way->is_current = !is_animated;
  return skr_svg_charge(svg, way->vertices.count);
}

// ---- Places

static place at_distance(const skr_motion_path *way, double fraction) {
  place found = {.point = way->vertices.items[0], .direction = {1, 0}};
  if (way->measure.length > 0)
    skr_measure_at(&way->measure, fraction * way->measure.length, &found.point, &found.direction);
  return found;
}

static place between_vertices(const skr_motion_path *way, skr_list_position at) {
  const skr_point *points = way->vertices.items;
  const size_t next = SKR_MIN(at.index + 1, way->vertices.count - 1), before = next - (next > 0);
  const skr_point step = {points[next].x - points[before].x, points[next].y - points[before].y};
  return (place){
      .point = {points[at.index].x + at.share * step.x, points[at.index].y + at.share * step.y},
      .direction = step};
}

static place find_place(const skr_animation_function *f, double fraction) {
  const skr_motion_path *way = &f->path;
  if (f->key_points.count) {
    const skr_list_position at = skr_locate_in_list(f, f->key_points.count, fraction);
    const double *points = &f->key_points.items[at.index];
    return at_distance(way,
                       at.share > 0 ? points[0] + at.share * (points[1] - points[0]) : *points);
  }
  if (f->form != SKR_FORM_PATH || f->mode == SKR_CALC_DISCRETE)
    return between_vertices(way, skr_locate_in_list(f, way->vertices.count, fraction));
  // As in browsers, a path is followed at an even speed, which only key splines change.
  const size_t steps = SKR_MAX(f->key_splines.count, 1);
  const skr_list_position at = skr_locate_in_list(f, steps + 1, fraction);
  return at_distance(way, ((double)at.index + at.share) / (double)steps);
}

static double rotation_at(const skr_animation_function *f, skr_point direction) {
  const char *text = skr_node_get(f->element, SKR_ATTR_ROTATE);
  const int automatic = skr_parse_keyword(text, "auto auto-reverse", -1);
  double degrees = 0;
  if (automatic >= 0)
    return atan2(direction.y, direction.x) * 180 / SKR_PI + 180 * automatic;
  skr_parse_angle(text, &degrees);
  return degrees;
}

skr_status skr_apply_motion(skr_svg *svg, skr_animation_function *f, skr_sample sample,
                            skr_affine *motion) {
  SKR_TRY(measure_way(svg, f));
  if (!f->path.vertices.count)
    return SKR_OK;
  place at = find_place(f, sample.fraction);
  if (f->accumulates) {
    const skr_point end = f->path.vertices.items[f->path.vertices.count - 1];
    at.point.x += sample.iteration * end.x;
    at.point.y += sample.iteration * end.y;
  }
  const skr_affine own = skr_concat(skr_translation(at.point.x, at.point.y),
                                    skr_rotation(rotation_at(f, at.direction)));
  *motion = f->additive ? skr_concat(*motion, own) : own;
  return SKR_OK;
}
