// Looks a moment up in an animation's intervals; see timing.h.
#include "svg/animation/timing.h"

// Whether it has new intervals for ever, as part of a cycle of syncbases.
static bool recurs(const skr_timing *timing) {
  const size_t count = timing->intervals.count;
  return timing->group.horizon < SKR_NEVER ||
         (timing->group.period && count &&
          timing->intervals.items[count - 1].since > timing->group.loop_start);
}

// Whether its last interval goes through iterations for ever.
static bool repeats_for_ever(const skr_timing *timing) {
  const size_t count = timing->intervals.count;
  return count && timing->intervals.items[count - 1].end == SKR_NEVER &&
         timing->duration < SKR_NEVER;
}

// The last interval that has taken effect by `time`, or NULL.
static const skr_active_interval *interval_at(const skr_timing *timing, skr_time time) {
  size_t low = 0;
  for (size_t high = timing->intervals.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (timing->intervals.items[middle].since <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &timing->intervals.items[low - 1] : NULL;
}

bool skr_sample_timing(const skr_timing *timing, skr_time time, skr_sample *sample) {
  const skr_timing_group group = timing->group;
  if (time == SKR_AT_REST)
    time = recurs(timing) || repeats_for_ever(timing) ? 0 : SKR_NEVER - 1;
  // Two periods are known. A later time is moved back into the second, in which the last interval
  // is always one that recurs.
  skr_time skipped = 0;
  if (group.period && recurs(timing) && time > group.loop_start + group.period)
    skipped = ((time - group.loop_start) / group.period - 1) * group.period;
  const skr_active_interval *interval = interval_at(timing, time - skipped);
  if (!interval)
    return false;

  // `min` can make an interval outlast its iterations.
  const skr_time last =
      SKR_MIN(interval->end, skr_add_times(interval->begin, timing->repeat_duration));
  const bool is_over = time - skipped >= last;
  const skr_time elapsed = (is_over ? last : time - skipped) - interval->begin;
  *sample = (skr_sample){.begin = interval->begin + skipped};
  if (timing->duration < SKR_NEVER) {
    // An iteration that ends with the interval is frozen at its end, not at the start of the next.
    const skr_time iteration = (elapsed - (is_over && elapsed > 0)) / timing->duration;
    sample->iteration = (double)iteration;
    sample->fraction = (double)(elapsed - iteration * timing->duration) / (double)timing->duration;
  }
  return !is_over || timing->freezes;
}

void skr_schedule_add_timing(skr_schedule *schedule, const skr_timing *timing) {
  if (!timing->intervals.count)
    return;
  const skr_active_interval last = timing->intervals.items[timing->intervals.count - 1];
  if (timing->group.horizon < SKR_NEVER)
    skr_schedule_add_end(schedule, timing->group.horizon - 1);
  else if (recurs(timing))
    skr_schedule_add_loop(schedule, timing->group.loop_start, timing->group.period);
  else if (repeats_for_ever(timing) && timing->element->tag != SKR_TAG_SET)
    skr_schedule_add_loop(schedule, last.since, timing->duration);
  else
    skr_schedule_add_end(schedule, last.end < SKR_NEVER ? last.end : last.since);
}
