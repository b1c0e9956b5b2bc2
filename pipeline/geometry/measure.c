// Lengths along a path.
#include "geometry/measure.h"

#include "geometry/arc_length.h"

typedef struct skr_measured {
  skr_segment segment;
  double start; // the length of all that comes before
} skr_measured;

double skr_path_length(const skr_path *path) {
  double length = 0;
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);)
    if (skr_is_segment(step.verb))
      length += skr_segment_length(&step, 0, 1);
  return length;
}

skr_status skr_measure_init(skr_env *env, skr_measure *measure, const skr_path *path,
                            const skr_affine *transform) {
  *measure = (skr_measure){0};
  SKR_TRY(skr_array_reserve(env, &measure->segments, path->segment_count));
  size_t subpaths = 0;
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);) {
    subpaths += step.verb == VERB_BEGIN;
    measure->closed = step.verb == VERB_LOOP && subpaths == 1;
    if (!skr_is_segment(step.verb))
      continue;
    if (transform)
      step = skr_segment_map(&step, *transform);
    SKR_TRY(skr_array_push(env, &measure->segments,
                           (skr_measured){.segment = step, .start = measure->length}));
    measure->length += skr_segment_length(&step, 0, 1);
  }
  return SKR_OK;
}

void skr_measure_free(skr_measure *measure) {
  skr_free(measure->segments.items);
  *measure = (skr_measure){0};
}

// Finds the segment by bisection. Beyond either end, the path goes straight on along its tangent.
void skr_measure_at(const skr_measure *measure, double distance, skr_point *point,
                    skr_point *tangent) {
  if (!measure->segments.count) {
    *point = (skr_point){distance, 0};
    *tangent = (skr_point){1, 0};
    return;
  }
  size_t low = 0, high = measure->segments.count;
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    if (measure->segments.items[middle].start <= distance)
      low = middle;
    else
      high = middle;
  }
  const skr_measured *found = &measure->segments.items[low];
  const skr_speed_curve speed = skr_speed_curve_of(&found->segment);
  const double t =
      distance < measure->length ? skr_advance_along(&speed, 0, distance - found->start) : 1;
  *tangent = skr_segment_tangent(&found->segment, t);
  *point = skr_step(skr_segment_point(&found->segment, t), *tangent,
                    distance - skr_clamp(distance, 0, measure->length));
}
