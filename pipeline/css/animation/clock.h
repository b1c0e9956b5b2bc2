// The clock that CSS and SMIL animations share, and the schedule that sums up when they move.
//
// Times are whole nanoseconds. So 0.1 s and 0.2 s add up to exactly 0.3 s, a frame that falls on
// the end of an interval is always outside it, and a loop repeats without drift.
#pragma once

#include "base/affine.h"

typedef int64_t skr_time;

#define SKR_SECOND ((skr_time)1000000000)
// SMIL's "indefinite" and "unresolved". It is small enough that a few times can be added safely.
#define SKR_NEVER ((skr_time)1 << 61)
// The latest moment that can be shown, after 36 years. Any later one stands for this.
#define SKR_LAST_MOMENT (SKR_NEVER / 2)
// Not a moment: animations that end have ended, and those that never do stand at time 0.
#define SKR_AT_REST INT64_MIN

// Rounds a number of nanoseconds, which may be of any size.
static inline skr_time skr_round_time(double nanoseconds) {
  return llround(skr_clamp(nanoseconds, -(double)SKR_NEVER, (double)SKR_NEVER));
}

static inline skr_time skr_time_of(double seconds) {
  return skr_round_time(seconds * SKR_SECOND);
}

static inline double skr_seconds_of(skr_time time) {
  return (double)time / SKR_SECOND;
}

// Anything added to "never" is never.
static inline skr_time skr_add_times(skr_time a, skr_time b) {
  if (a >= SKR_NEVER || b >= SKR_NEVER || a + b >= SKR_NEVER)
    return SKR_NEVER;
  return a + b < -SKR_NEVER ? -SKR_NEVER : a + b;
}

// A fraction that misses a step or a key time by less than this is on it. A third of a second is no
// whole number of nanoseconds, yet a frame at that time must show the second of three steps.
#define SKR_PROGRESS_SLACK 1e-7

// When a set of animations moves. All zeros is a set that never does.
typedef struct skr_schedule {
  skr_time end;          // of the last animation that ends
  skr_time loop_start;   // from here on, all endless animations are running
  skr_time loop;         // after this long, they are all back where they were; 0 if there are none
  skr_time longest_loop; // of any one of them
  bool no_common_loop;   // within SKR_LONGEST_COMMON_LOOP; `loop` is then the longest
} skr_schedule;

#define SKR_LONGEST_COMMON_LOOP (60 * SKR_SECOND)

void skr_schedule_add_end(skr_schedule *schedule, skr_time end);
void skr_schedule_add_loop(skr_schedule *schedule, skr_time start, skr_time period);
void skr_schedule_merge(skr_schedule *schedule, const skr_schedule *other);
