// The tight box of a path or of its stroke.
//
// A shape reaches farthest along an axis at the end of a segment, at a corner, or where a curve
// runs at right angles to that axis. So the box is that of a few points. For a stroke they are
// found where the pen is a circle, and each is moved out by its radius.
#include "geometry/joins.h"

typedef struct growing_box {
  skr_affine pen; // from the stroke's units to those of the box
  double radius;
  skr_rect box;
} growing_box;

static void include(growing_box *b, skr_point at, skr_point offset) {
  b->box = skr_rect_include(b->box, skr_map_point(b->pen, skr_step(at, offset, b->radius)));
}

// The direction, in the stroke's units, in which the box's x or y grows fastest.
static skr_point axis_direction(const growing_box *b, int axis) {
  return skr_unit(axis ? (skr_point){b->pen.b, b->pen.d} : (skr_point){b->pen.a, b->pen.c});
}

static void include_across(growing_box *b, skr_point at, skr_point normal) {
  include(b, at, normal);
  include(b, at, skr_times(normal, -1));
}

static void include_segment(void *user, const skr_segment *segment) {
  growing_box *b = user;
  // Where a curve bends tighter than the pen, the inner edge has corners that only samples find.
  enum { SAMPLES = 16 };
  const int steps = segment->verb == VERB_LINE || b->radius == 0 ? 1 : SAMPLES;
  for (int i = 0; i <= steps; i++)
    include_across(b, skr_segment_point(segment, (double)i / steps),
                   skr_perpendicular(skr_segment_tangent(segment, (double)i / steps)));
  for (int axis = 0; axis < 2 && segment->verb != VERB_LINE; axis++) {
    double t[2];
    const int count = skr_segment_extremes(segment, axis_direction(b, axis), t);
    for (int i = 0; i < count; i++)
      include_across(b, skr_segment_point(segment, t[i]), axis_direction(b, axis));
  }
}

// The arc of a round corner counts wherever it passes the direction of an axis.
static void include_corner(void *user, skr_point at, const skr_corner *corner) {
  growing_box *b = user;
  for (int i = 0; i < corner->count; i++)
    include(b, at, corner->rim[i]);
  for (int side = 0; side < 4 && corner->round; side++) {
    const skr_point farthest = skr_times(axis_direction(b, side / 2), side % 2 ? -1 : 1);
    if (skr_cross(corner->rim[0], farthest) > 0 && skr_cross(farthest, corner->rim[1]) > 0)
      include(b, at, farthest);
  }
}

static skr_rect fill_bounds(const skr_path *path, skr_affine transform) {
  growing_box b = {.pen = SKR_IDENTITY, .box = SKR_NO_RECT};
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);) {
    step = skr_segment_map(&step, transform);
    b.box = skr_rect_include(b.box, step.p[step.verb == VERB_DOT ? 0 : step.last]);
    if (step.last > 1 && !skr_rect_contains(b.box, skr_segment_hull(&step)))
      include_segment(&b, &step);
  }
  return b.box;
}

bool skr_path_bounds(const skr_path *path, const skr_affine *transform, const skr_stroke *stroke,
                     skr_rect *bounds) {
  *bounds = (skr_rect){0};
  if (!path->page_count)
    return false;
  const skr_affine m = transform ? *transform : SKR_IDENTITY;
  growing_box b = {.box = path->is_rect ? skr_map_rect(m, path->bounds) : fill_bounds(path, m)};
  if (stroke && stroke->width > 0) {
    b.pen = stroke->non_scaling ? SKR_IDENTITY : m;
    b.radius = stroke->width / 2;
    skr_stroke_parts parts = {
        .stroke = stroke, .segment = include_segment, .corner = include_corner, .user = &b};
    skr_segment step;
    for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);) {
      step = stroke->non_scaling ? skr_segment_map(&step, m) : step;
      skr_stroke_parts_step(&parts, &step);
    }
  }
  *bounds = b.box;
  return true;
}
