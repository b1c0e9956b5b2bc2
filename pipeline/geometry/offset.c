// Turns a stroke into one outline to fill, for skr_path_builder_stroke().
//
// The outline runs along one side of a subpath, round the cap, and back along the other side. On
// the inside of a corner or of a tight bend it makes a small loop, which always winds the way that
// the whole does, so the non-zero rule fills exactly the stroke.
#include "geometry/builder.h"
#include "geometry/prepare.h"
#include "geometry/rewrite.h"

// How far a side may stray, as a share of half the width.
#define TOLERANCE 0.002
// Of the turn within half a part of a curve: about 11 degrees, and 2.5 in a tight bend.
#define MIN_COSINE 0.98
#define MIN_TIGHT_COSINE 0.999
// A range of a curve that is this short and still turns sharply is a cusp.
#define CUSP_RANGE 0x1p-24

typedef struct offsetter {
  skr_rewrite rewrite;
  skr_path_builder *builder;
  double radius;
  SKR_ARRAY(skr_segment) segments; // of the subpath in hand
} offsetter;

// A point of the path, its unit tangent, and the point of the side that is being traced.
typedef struct section {
  skr_point at, tangent, tip;
} section;

static section section_at(const offsetter *o, const skr_segment *segment, double t) {
  const skr_point at = skr_segment_point(segment, t), tangent = skr_segment_tangent(segment, t);
  return (section){at, tangent, skr_step(at, skr_perpendicular(tangent), -o->radius)};
}

static void line_to(const offsetter *o, skr_point to) {
  if (!skr_same_point(to, o->builder->at))
    skr_path_builder_line_to(o->builder, to.x, to.y);
}

static void add_rim(const offsetter *o, skr_point at, skr_corner corner) {
  for (int i = 1; i < corner.count; i++) {
    const skr_point to = skr_step(at, corner.rim[i], o->radius);
    if (corner.round)
      skr_path_builder_arc_to(o->builder, o->radius, o->radius, 0, /*large=*/false, /*sweep=*/true,
                              to.x, to.y);
    else
      line_to(o, to);
  }
}

static void add_join(const offsetter *o, const skr_stroke *stroke, section from, section to) {
  const double turn = skr_cross(from.tangent, to.tangent);
  const bool smooth = fabs(turn) < TOLERANCE && skr_dot(from.tangent, to.tangent) > 0;
  if (!smooth && turn >= 0)
    add_rim(o, to.at, skr_join_corner(stroke, from.tangent, to.tangent));
  else if (!smooth)
    line_to(o, to.at);
  line_to(o, to.tip);
}

// Where the path bends tighter than the pen, the sections cross at a pivot and the side runs
// backwards. The outline then goes once more around the triangle beyond the pivot.
static void add_tight_bend(const offsetter *o, section a, section b) {
  const double distance =
      skr_dot(skr_subtract(b.at, a.at), b.tangent) / -skr_cross(a.tangent, b.tangent);
  const skr_point pivot = skr_mix(a.at, a.tip, skr_clamp(distance / o->radius, 0, 1));
  const skr_point route[] = {pivot, b.tip, a.tip, pivot, b.tip};
  for (size_t i = 0; i < SKR_COUNT_OF(route); i++)
    line_to(o, route[i]);
}

static bool runs_backwards(section a, section b) {
  return skr_dot(skr_subtract(b.tip, a.tip), a.tangent) < 0;
}

// Whether the quadratic curve `side` lies on the true side a quarter of the way from each end.
static bool follows(const offsetter *o, const skr_segment *curve, double from, double to,
                    const skr_segment *side) {
  for (int quarter = 1; quarter < 4; quarter += 2) {
    const section truth = section_at(o, curve, from + (to - from) * quarter / 4);
    const skr_point error = skr_subtract(skr_segment_point(side, quarter / 4.0), truth.tip);
    if (fabs(skr_cross(error, truth.tangent)) > TOLERANCE * o->radius)
      return false;
  }
  return true;
}

// Halves the range until a quadratic curve through three points of the side follows it.
static void add_range(offsetter *o, const skr_segment *curve, double from, double to) {
  const double middle = (from + to) / 2;
  const section a = section_at(o, curve, from), m = section_at(o, curve, middle),
                b = section_at(o, curve, to);
  const double cosine = skr_min(skr_dot(a.tangent, m.tangent), skr_dot(m.tangent, b.tangent));
  const bool tight = runs_backwards(a, m) || runs_backwards(m, b), is_part = to - from < 1;
  const skr_segment side = {.verb = VERB_QUAD,
                            .last = 2,
                            .p = {a.tip, skr_mix(skr_mix(a.tip, b.tip, 0.5), m.tip, 2), b.tip},
                            .weight = 1};
  if (!skr_rewrite_goes_on(&o->rewrite))
    return;
  if (is_part && !tight && cosine > MIN_COSINE && follows(o, curve, from, to, &side)) {
    skr_path_builder_segment(o->builder, &side);
  } else if (is_part && tight && cosine > MIN_TIGHT_COSINE) {
    add_tight_bend(o, a, b);
  } else if (to - from > CUSP_RANGE) {
    add_range(o, curve, from, middle);
    add_range(o, curve, middle, to);
  } else {
    add_join(o, &(skr_stroke){.join = SKR_JOIN_ROUND}, a, b);
  }
}

// Traces the side that lies to the left on a screen, and returns its last section.
static section add_side(offsetter *o, bool begins_outline) {
  section last = {0};
  for (size_t i = 0; i < o->segments.count; i++) {
    const skr_segment *segment = &o->segments.items[i];
    const section first = section_at(o, segment, 0);
    if (i > 0)
      add_join(o, &o->rewrite.stroke, last, first);
    else if (begins_outline)
      skr_path_builder_move_to(o->builder, first.tip.x, first.tip.y);
    else
      line_to(o, first.tip);
    last = section_at(o, segment, 1);
    if (segment->verb == VERB_LINE)
      line_to(o, last.tip);
    else
      add_range(o, segment, 0, 1);
  }
  return last;
}

static skr_segment reversed(skr_segment segment) {
  skr_segment back = segment;
  for (int i = 0; i <= segment.last; i++)
    back.p[i] = segment.p[segment.last - i];
  return back;
}

static void reverse_subpath(offsetter *o) {
  skr_segment *items = o->segments.items;
  for (size_t i = 0, j = o->segments.count; i < j--; i++) {
    const skr_segment first = items[i];
    items[i] = reversed(items[j]);
    items[j] = reversed(first);
  }
}

// A closed subpath has an outline for each side.
static void add_subpath(offsetter *o, bool closed) {
  const skr_stroke *stroke = &o->rewrite.stroke;
  for (int side = 0; side < 2; side++) {
    const section last = add_side(o, /*begins_outline=*/closed || side == 0);
    if (closed)
      add_join(o, stroke, last, section_at(o, o->segments.items, 0));
    else
      add_rim(o, last.at, skr_cap_corner(stroke, last.tangent));
    if (closed || side == 1)
      skr_path_builder_close(o->builder);
    reverse_subpath(o);
  }
}

static void add_dot(const offsetter *o, skr_point at, skr_point direction) {
  const skr_corner cap = skr_cap_corner(&o->rewrite.stroke, direction);
  if (!cap.count)
    return;
  const skr_point start = skr_step(at, cap.rim[0], o->radius);
  skr_path_builder_move_to(o->builder, start.x, start.y);
  add_rim(o, at, cap);
  add_rim(o, at, skr_cap_corner(&o->rewrite.stroke, skr_times(direction, -1)));
  skr_path_builder_close(o->builder);
}

static void offset_step(void *user, const skr_segment *step) {
  offsetter *o = user;
  if (o->rewrite.status != SKR_OK)
    return;
  if (skr_is_segment(step->verb)) {
    o->rewrite.status = skr_array_push(o->rewrite.env, &o->segments, *step);
    return;
  }
  if (step->verb == VERB_DOT)
    add_dot(o, step->p[0], step->p[1]);
  else if (o->segments.count)
    add_subpath(o, /*closed=*/step->verb == VERB_LOOP);
  o->segments.count = 0;
}

void skr_path_builder_stroke(skr_path_builder *builder, const skr_path *path,
                             const skr_stroke *stroke) {
  offsetter o = {.rewrite = {.env = builder->env,
                             .to_pixels = SKR_IDENTITY,
                             .from_pixels = SKR_IDENTITY,
                             .scale = 1,
                             .view = path->bounds},
                 .builder = builder};
  o.rewrite.status = skr_import_stroke(builder->env, stroke, &o.rewrite.stroke);
  o.radius = o.rewrite.stroke.width / 2;
  if (o.rewrite.status == SKR_OK && o.radius > 0 && path->page_count) {
    skr_segment step;
    if (o.rewrite.stroke.dash_count)
      skr_dash_path(&o.rewrite, path, SKR_IDENTITY, 1, &(uint64_t){0}, (skr_sink){offset_step, &o});
    else
      for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);)
        offset_step(&o, &step);
  }
  skr_free(o.segments.items);
  if (builder->status == SKR_OK)
    builder->status = o.rewrite.status;
}
