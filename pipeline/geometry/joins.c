// Takes a stroke apart into segments, joins and caps.
#include "geometry/joins.h"

skr_corner skr_join_corner(const skr_stroke *stroke, skr_point in, skr_point out) {
  if (skr_cross(in, out) < 0) { // the same join, walked backwards, turns the other way
    const skr_point back = skr_times(in, -1);
    in = skr_times(out, -1);
    out = back;
  }
  if (skr_same_point(in, out))
    return (skr_corner){0};
  const skr_point first = {in.y, -in.x}, last = {out.y, -out.x};
  // Of half the angle that the path turns by. The miter is 1 / cosine half widths long.
  const double cosine = skr_norm(skr_add(in, out)) / 2, sine = skr_norm(skr_subtract(in, out)) / 2;
  const bool mitered = stroke->join == SKR_JOIN_MITER || stroke->join == SKR_JOIN_MITER_CLIP;
  if (mitered && cosine * stroke->miter_limit >= 1)
    return (skr_corner){.rim = {first, skr_step(first, in, sine / cosine), last}, .count = 3};
  if (stroke->join == SKR_JOIN_MITER_CLIP && stroke->miter_limit > cosine) {
    const double along = (stroke->miter_limit - cosine) / sine;
    return (skr_corner){
        .rim = {first, skr_step(first, in, along), skr_step(last, out, -along), last}, .count = 4};
  }
  return (skr_corner){.rim = {first, last}, .count = 2, .round = stroke->join == SKR_JOIN_ROUND};
}

skr_corner skr_cap_corner(const skr_stroke *stroke, skr_point outward) {
  const skr_point last = skr_perpendicular(outward), first = skr_times(last, -1);
  if (stroke->cap == SKR_CAP_SQUARE)
    return (skr_corner){.rim = {first, skr_add(first, outward), skr_add(last, outward), last},
                        .count = 4};
  return (skr_corner){
      .rim = {first, last}, .count = stroke->cap == SKR_CAP_ROUND ? 2 : 0, .round = true};
}

static void report(const skr_stroke_parts *parts, skr_point at, skr_corner corner) {
  if (corner.count)
    parts->corner(parts->user, at, &corner);
}

void skr_stroke_parts_step(void *user, const skr_segment *step) {
  skr_stroke_parts *parts = user;
  const skr_stroke *stroke = parts->stroke;
  if (skr_is_segment(step->verb)) {
    const skr_point leaving = skr_segment_tangent(step, 0);
    if (parts->begun)
      report(parts, step->p[0], skr_join_corner(stroke, parts->last, leaving));
    else
      parts->first = leaving;
    if (parts->segment)
      parts->segment(parts->user, step);
    parts->last = skr_segment_tangent(step, 1);
  } else if (step->verb == VERB_LOOP) {
    report(parts, step->p[0], skr_join_corner(stroke, parts->last, parts->first));
  } else if (step->verb == VERB_END) {
    report(parts, step->p[0], skr_cap_corner(stroke, parts->last));
    report(parts, step->p[1], skr_cap_corner(stroke, skr_times(parts->first, -1)));
  } else if (step->verb == VERB_DOT) {
    report(parts, step->p[0], skr_cap_corner(stroke, step->p[1]));
    report(parts, step->p[0], skr_cap_corner(stroke, skr_times(step->p[1], -1)));
  }
  parts->begun = skr_is_segment(step->verb);
}
