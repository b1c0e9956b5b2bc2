// Finds subpaths that only go over the one before again. Sketching libraries write each segment
// twice, also when they are told to draw exactly. The copy adds nothing to a stroke's shape. Left
// in, it would send every pixel along the edges to be sampled, and darken a thin stroke.
#include "geometry/builder.h"

#include <string.h>

// How far from its chord a straight curve's control point may lie, in lengths of the chord.
#define STRAIGHT 1e-5

// An open subpath of one segment. Its points end with its start once more.
typedef struct lone_segment {
  uint8_t verb;
  const skr_point *points;
} lone_segment;

static bool is_straight(lone_segment s) {
  const unsigned last = skr_verb_points(s.verb);
  const skr_point chord = skr_subtract(s.points[last], s.points[0]);
  const double squared = skr_dot(chord, chord);
  for (unsigned i = s.verb == VERB_CONIC ? 2 : 1; i < last; i++) {
    const skr_point way = skr_subtract(s.points[i], s.points[0]);
    const double along = skr_dot(way, chord);
    if (!(along >= 0 && along <= squared && fabs(skr_cross(way, chord)) < STRAIGHT * squared))
      return false;
  }
  return true;
}

static bool repeats(lone_segment s, lone_segment before) {
  if (!s.points || !before.points || !skr_same_point(s.points[0], before.points[0]) ||
      !skr_same_point(s.points[skr_verb_points(s.verb)],
                      before.points[skr_verb_points(before.verb)]))
    return false;
  bool same = s.verb == before.verb;
  for (unsigned i = 1; same && i < skr_verb_points(s.verb); i++)
    same = skr_same_point(s.points[i], before.points[i]);
  return same || (is_straight(s) && is_straight(before));
}

bool skr_drop_repeats(skr_path_builder *builder) {
  uint8_t *verbs = builder->verbs.items;
  skr_point *points = builder->points.items;
  skr_subpath read = {0, 0}, kept = {0, 0};
  size_t kept_count = 0;
  lone_segment before = {0};
  for (size_t i = 0; i < builder->subpaths.count; i++) {
    const skr_subpath size = builder->subpaths.items[i];
    const bool lone = size.verbs == 3 && verbs[read.verbs + 2] == VERB_END;
    const lone_segment own = {verbs[read.verbs + 1], lone ? points + read.points : NULL};
    if (!repeats(own, before)) {
      if (kept_count < i) {
        memmove(verbs + kept.verbs, verbs + read.verbs, size.verbs);
        memmove(points + kept.points, points + read.points, size.points * sizeof *points);
      }
      before = (lone_segment){own.verb, lone ? points + kept.points : NULL};
      builder->subpaths.items[kept_count++] = size;
      kept = (skr_subpath){kept.verbs + size.verbs, kept.points + size.points};
    }
    read = (skr_subpath){read.verbs + size.verbs, read.points + size.points};
  }
  const bool dropped = kept_count < builder->subpaths.count;
  builder->subpaths.count = kept_count;
  builder->verbs.count = kept.verbs;
  builder->points.count = kept.points;
  return dropped;
}
