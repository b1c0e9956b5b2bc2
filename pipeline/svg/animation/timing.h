// When an animation element is active, by the timing model of SMIL 3.
#pragma once

#include "css/animation/clock.h"
#include "svg/convert.h"

typedef enum skr_time_list { SKR_BEGINS, SKR_ENDS } skr_time_list;

// A time such as "other.end + 1s" in a list of begins or ends.
typedef struct skr_syncbase {
  struct skr_timing *owner, *source;
  const skr_node *source_element;
  struct skr_syncbase *next_of_owner, *next_of_source;
  skr_time_list list;
  bool from_end;
  double repeats; // for "other.repeat(2)"; otherwise 0
  skr_time offset;
  skr_time instance; // while solving: the time that the source's current interval gives
} skr_syncbase;

typedef struct skr_active_interval {
  skr_time begin, end;
  skr_time since; // when it took effect, which is later if its begin was already past by then
} skr_active_interval;

// What is known of a group of animations that are tied together by syncbases.
typedef struct skr_timing_group {
  skr_time loop_start, period; // the intervals after loop_start repeat; the period is 0 if not
  skr_time horizon;            // the intervals from here on are not known; usually SKR_NEVER
} skr_timing_group;

typedef enum skr_restart {
  SKR_RESTART_ALWAYS,
  SKR_RESTART_WHEN_NOT_ACTIVE,
  SKR_RESTART_NEVER,
} skr_restart;

typedef struct skr_timing {
  const skr_node *element;
  skr_time duration;        // of one iteration
  skr_time repeat_duration; // of all iterations
  skr_time min, max;
  skr_restart restart;
  bool freezes;
  bool ends_by_event; // which never comes, but lets an interval begin with no end in sight
  struct skr_offsets {
    const skr_time *times; // rising
    size_t count;
  } offsets[2]; // by skr_time_list
  skr_syncbase *syncbases, *dependents;

  SKR_ARRAY(skr_active_interval) intervals;
  skr_timing_group group;
} skr_timing;

// ---- Parsing (timing.c)

// The attributes of animation elements are not in skr_attr, so they are found by their spelling.
const char *skr_animation_attribute(const skr_svg *svg, const skr_node *element, const char *name);

// Splits a list at its semicolons, into copies without the blanks around them. A semicolon at the
// end starts no item. `text` may be NULL.
typedef struct skr_text_list {
  const char **items;
  size_t count;
} skr_text_list;

skr_status skr_split_list(skr_svg *svg, skr_arena *arena, const char *text, skr_text_list *list);

// Reads an element's timing attributes. An invalid one is ignored, with a warning.
skr_status skr_read_timing(skr_svg *svg, skr_arena *arena, const skr_node *element,
                           skr_timing *timing);

// ---- Intervals (intervals.c)

// Fills in the intervals of all timings, which are in document order. The caller frees those
// arrays, also on failure.
skr_status skr_solve_timings(skr_env *env, skr_timing *timings, size_t count);

// ---- Sampling (sample.c)

typedef struct skr_sample {
  skr_time begin;   // of the interval; a later one has the higher priority
  double fraction;  // of the iteration, from 0 to 1
  double iteration; // from 0
} skr_sample;

// Returns false if the animation has no effect at `time`, which is before the group's horizon or
// SKR_AT_REST.
bool skr_sample_timing(const skr_timing *timing, skr_time time, skr_sample *sample);

void skr_schedule_add_timing(skr_schedule *schedule, const skr_timing *timing);
