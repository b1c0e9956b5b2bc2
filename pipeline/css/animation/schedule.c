// Finds the time after which loops of different lengths all come round together; see clock.h.
#include "css/animation/clock.h"

#include "base/env.h"

// Authors write a third of a second as 0.333s, so two loops count as together if they are this
// close. It is an eighth of a frame at 60 frames a second.
static const skr_time TOLERANCE = SKR_SECOND / 500;

// The first multiple of the longer period that is nearly one of the shorter too, or 0.
static skr_time common_multiple(skr_time a, skr_time b) {
  const skr_time longer = SKR_MAX(a, b), shorter = SKR_MIN(a, b);
  for (skr_time multiple = longer; multiple <= SKR_MAX(longer, SKR_LONGEST_COMMON_LOOP);
       multiple += longer) {
    const skr_time rest = multiple % shorter;
    if (SKR_MIN(rest, shorter - rest) <= TOLERANCE)
      return multiple;
  }
  return 0;
}

void skr_schedule_add_end(skr_schedule *schedule, skr_time end) {
  if (end <= SKR_LAST_MOMENT)
    schedule->end = SKR_MAX(schedule->end, end);
}

void skr_schedule_add_loop(skr_schedule *schedule, skr_time start, skr_time period) {
  skr_schedule_merge(schedule,
                     &(skr_schedule){.loop_start = start, .loop = period, .longest_loop = period});
}

void skr_schedule_merge(skr_schedule *schedule, const skr_schedule *other) {
  skr_schedule_add_end(schedule, other->end);
  if (other->loop <= 0 || SKR_MAX(other->loop_start, other->loop) > SKR_LAST_MOMENT)
    return;
  schedule->loop_start = SKR_MAX(schedule->loop_start, other->loop_start);
  schedule->longest_loop = SKR_MAX(schedule->longest_loop, other->longest_loop);
  schedule->no_common_loop |= other->no_common_loop;
  if (!schedule->no_common_loop) {
    schedule->loop = schedule->loop ? common_multiple(schedule->loop, other->loop) : other->loop;
    schedule->no_common_loop = schedule->loop == 0;
  }
  if (schedule->no_common_loop)
    schedule->loop = schedule->longest_loop;
}
