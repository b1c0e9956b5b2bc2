// Sizes a grid's tracks along one axis, by the algorithm in section 11 of CSS Grid Layout.
//
// Each track has a size, which only grows, and a limit. The items raise both to what they need.
// Free space then goes to the tracks up to their limits, then to those with a flex factor, and what
// is still left to the auto tracks.
#include "html/grid.h"

// Space is shared out again until no track hits its limit. Each round fills at least one more.
enum { MAX_ROUNDS = 32 };

typedef struct sizer {
  skr_box *box;
  skr_axis axis;
  skr_grid_track *tracks;
  int32_t count;
  double available, gap;
} sizer;

// What an item's margin box needs: at the least, at its narrowest, and at its widest.
typedef struct contribution {
  double minimum, min_content, max_content;
} contribution;

// A percentage of a size that is not known counts as auto.
static skr_track_keyword keyword_of(const sizer *s, const skr_length *bound) {
  const skr_track_keyword keyword = skr_bound_keyword(bound);
  return keyword == SKR_TRACK_LENGTH && isnan(skr_length_resolve(*bound, s->available))
             ? SKR_TRACK_AUTO
             : keyword;
}

static double flex_factor(const skr_grid_track *track) {
  return !track->collapsed && skr_bound_keyword(&track->max) == SKR_TRACK_FLEX ? track->max.pixels
                                                                               : NAN;
}

// The most that fit-content() lets a track grow to, which is infinite for any other.
static double fit_limit(const sizer *s, const skr_grid_track *track) {
  if (skr_bound_keyword(&track->max) != SKR_TRACK_FIT_CONTENT)
    return INFINITY;
  const double share = track->max.percent != 0 ? track->max.percent * s->available / 100 : 0;
  return skr_min(track->max.pixels + share, INFINITY);
}

static double sum_of_sizes(const sizer *s, int32_t start, int32_t end) {
  double sum = 0, gap = 0;
  for (const skr_grid_track *track = s->tracks + start; track < s->tracks + end; track++) {
    sum += track->collapsed ? 0 : gap + track->size;
    gap = track->collapsed ? gap : s->gap;
  }
  return sum;
}

// An item with no size of its own needs room for its content only if it does not clip.
static contribution contribution_of(const sizer *s, skr_box *item) {
  const skr_axis axis = s->axis;
  const double height = item->own_height + skr_both_sides(item->margin, SKR_AXIS_Y);
  const skr_widths sizes =
      axis == SKR_AXIS_X ? skr_outer_widths(item) : (skr_widths){height, height};
  const bool yields = item->node && item->specified[axis].kind != SKR_LENGTH_ABSOLUTE &&
                      ((skr_box_clips(item) && item->kind != SKR_REPLACED_BOX) ||
                       item->own->min_size[axis].kind != SKR_LENGTH_AUTO);
  const double least = skr_clamped_size(item, axis, (skr_layout_size){NAN, NAN}, 0) +
                       skr_both_sides(item->margin, axis);
  return (contribution){.minimum = yields ? least : sizes.min_content,
                        .min_content = sizes.min_content,
                        .max_content = sizes.max_content};
}

// ---- Sharing out space

typedef bool track_test(const sizer *s, const skr_grid_track *track);

static bool is_any(const sizer *s, const skr_grid_track *track) {
  (void)s;
  return !track->collapsed;
}

static bool has_content_minimum(const sizer *s, const skr_grid_track *track) {
  return !track->collapsed && keyword_of(s, &track->min) != SKR_TRACK_LENGTH;
}

static bool is_flexible_with_content_minimum(const sizer *s, const skr_grid_track *track) {
  return has_content_minimum(s, track) && !isnan(flex_factor(track));
}

static bool has_content_maximum(const sizer *s, const skr_grid_track *track) {
  const skr_track_keyword max = keyword_of(s, &track->max);
  return !track->collapsed && max != SKR_TRACK_LENGTH && max != SKR_TRACK_FLEX;
}

static bool has_auto_maximum(const sizer *s, const skr_grid_track *track) {
  return !track->collapsed && keyword_of(s, &track->max) == SKR_TRACK_AUTO;
}

// Adds `extra` evenly to the sizes of the tracks in a range that pass a test. With `limited`, none
// grows past its limit. Returns what is left.
static double grow_evenly(const sizer *s, int32_t start, int32_t end, track_test *test,
                          bool limited, double extra) {
  for (int round = 0; round < MAX_ROUNDS && extra > 1e-9; round++) {
    double growing = 0;
    for (const skr_grid_track *track = s->tracks + start; track < s->tracks + end; track++)
      growing += test(s, track) && !(limited && track->size >= track->limit);
    if (growing == 0)
      break;
    const double share = extra / growing;
    for (skr_grid_track *track = s->tracks + start; track < s->tracks + end; track++) {
      const double room = limited ? skr_max(track->limit - track->size, 0) : INFINITY;
      const double gain = test(s, track) ? skr_min(room, share) : 0;
      track->size += gain;
      extra -= gain;
    }
  }
  return extra;
}

// ---- What the items need

static void fit_single_track(const sizer *s, skr_grid_track *track, contribution needs) {
  const skr_track_keyword min = keyword_of(s, &track->min), max = keyword_of(s, &track->max);
  if (min == SKR_TRACK_AUTO) {
    const double wanted = isnan(s->available) ? needs.min_content : needs.minimum;
    track->size =
        skr_max(max == SKR_TRACK_LENGTH ? skr_min(wanted, track->limit) : wanted, track->size);
  } else if (min != SKR_TRACK_LENGTH) {
    track->size =
        skr_max(min == SKR_TRACK_MIN_CONTENT ? needs.min_content : needs.max_content, track->size);
  }
  if (has_content_maximum(s, track)) {
    const double wanted = max == SKR_TRACK_MIN_CONTENT
                              ? needs.min_content
                              : skr_min(needs.max_content, fit_limit(s, track));
    track->limit = isinf(track->limit) ? wanted : skr_max(wanted, track->limit);
  }
}

// Raises the limits of the tracks in a range evenly, until they add up to `wanted`.
static void raise_limits(const sizer *s, int32_t start, int32_t end, double wanted) {
  double extra = wanted - sum_of_sizes(s, start, end), growing = 0, unlimited = 0;
  for (const skr_grid_track *track = s->tracks + start; track < s->tracks + end; track++) {
    extra -= isinf(track->limit) ? 0 : skr_max(track->limit - track->size, 0);
    growing += has_content_maximum(s, track);
    unlimited += has_content_maximum(s, track) && isinf(track->limit);
  }
  // Tracks that no other item has limited yet take it all.
  for (skr_grid_track *track = s->tracks + start; track < s->tracks + end && extra > 0; track++) {
    if (!has_content_maximum(s, track) || (unlimited > 0 && !isinf(track->limit)))
      continue;
    const double from = isinf(track->limit) ? track->size : skr_max(track->limit, track->size);
    track->limit =
        skr_min(from + extra / (unlimited > 0 ? unlimited : growing), fit_limit(s, track));
  }
}

static bool spans_flexible_track(const sizer *s, const skr_box *item) {
  for (int32_t i = item->area.start[s->axis]; i < item->area.end[s->axis]; i++)
    if (!isnan(flex_factor(&s->tracks[i])))
      return true;
  return false;
}

// An item across several tracks of which one is flexible has no automatic minimum.
static void fit_spanning_item(const sizer *s, skr_box *item, bool flexible) {
  const int32_t start = item->area.start[s->axis], end = item->area.end[s->axis];
  const contribution needs = contribution_of(s, item);
  const bool indefinite = isnan(s->available);
  if (flexible && !indefinite && item->specified[s->axis].kind == SKR_LENGTH_AUTO)
    return;
  track_test *test = flexible ? is_flexible_with_content_minimum : has_content_minimum;
  double extra = (indefinite ? needs.min_content : needs.minimum) - sum_of_sizes(s, start, end);
  extra = grow_evenly(s, start, end, test, /*limited=*/true, extra);
  grow_evenly(s, start, end, test, /*limited=*/false, extra);
  if (!flexible)
    raise_limits(s, start, end, needs.max_content);
}

// Items in one track go first, then those across several, and last those across flexible ones.
static void fit_items(const sizer *s) {
  enum { SINGLE, SPANNING, FLEXIBLE };
  for (int pass = SINGLE; pass <= FLEXIBLE; pass++) {
    for (skr_box *item = skr_item_from(s->box->first_child); item;
         item = skr_item_from(item->next)) {
      const int32_t start = item->area.start[s->axis];
      const int kind = item->area.end[s->axis] == start + 1 ? SINGLE
                       : spans_flexible_track(s, item)      ? FLEXIBLE
                                                            : SPANNING;
      if (kind == pass && kind != SINGLE)
        fit_spanning_item(s, item, kind == FLEXIBLE);
      else if (kind == pass && (has_content_minimum(s, &s->tracks[start]) ||
                                has_content_maximum(s, &s->tracks[start])))
        fit_single_track(s, &s->tracks[start], contribution_of(s, item));
    }
  }
  for (skr_grid_track *track = s->tracks; track < s->tracks + s->count; track++)
    track->limit = isinf(track->limit) ? track->size : skr_max(track->limit, track->size);
}

// ---- Flexible tracks

// The size of 1fr at which a range of tracks fills `space`. A track that is larger than its share
// keeps its size, and the others share again.
static double fraction_to_fill(const sizer *s, int32_t start, int32_t end, double space) {
  double fraction = INFINITY;
  for (int round = 0; round < MAX_ROUNDS; round++) {
    double left = space - sum_of_sizes(s, start, end), factors = 0;
    for (const skr_grid_track *track = s->tracks + start; track < s->tracks + end; track++) {
      if (flex_factor(track) * fraction >= track->size) {
        left += track->size;
        factors += flex_factor(track);
      }
    }
    const double next = left / skr_max(factors, 1);
    if (factors == 0 || next == fraction)
      break;
    fraction = next;
  }
  return isinf(fraction) ? 0 : fraction;
}

// The size of 1fr at which every item has its widest size.
static double fraction_for_content(const sizer *s) {
  double fraction = 0;
  for (const skr_grid_track *track = s->tracks; track < s->tracks + s->count; track++)
    if (!isnan(flex_factor(track)))
      fraction = skr_max(track->size / skr_max(flex_factor(track), 1), fraction);
  for (skr_box *item = skr_item_from(s->box->first_child); item; item = skr_item_from(item->next))
    if (spans_flexible_track(s, item))
      fraction = skr_max(fraction_to_fill(s, item->area.start[s->axis], item->area.end[s->axis],
                                          contribution_of(s, item).max_content),
                         fraction);
  return fraction;
}

double skr_size_tracks(skr_box *box, skr_axis axis, double available, skr_grid_goal goal) {
  const sizer s = {.box = box,
                   .axis = axis,
                   .tracks = box->grid->tracks[axis],
                   .count = box->grid->count[axis],
                   .available = available,
                   .gap = skr_gap_along(box, axis, available)};
  skr_grid_track *end = s.tracks + s.count;
  for (skr_grid_track *track = s.tracks; track < end; track++) {
    track->size = track->collapsed ? 0 : skr_max(skr_length_or_nan(track->min, available), 0);
    track->limit =
        track->collapsed ? 0 : skr_min(skr_length_or_nan(track->max, available), INFINITY);
  }
  fit_items(&s);
  double fraction = 0;
  if (!isnan(available)) {
    grow_evenly(&s, 0, s.count, is_any, /*limited=*/true, available - sum_of_sizes(&s, 0, s.count));
    fraction = fraction_to_fill(&s, 0, s.count, available);
  } else if (goal == SKR_GRID_MAX_CONTENT) {
    for (skr_grid_track *track = s.tracks; track < end; track++)
      track->size = track->limit;
    fraction = fraction_for_content(&s);
  }
  for (skr_grid_track *track = s.tracks; track < end; track++)
    track->size = skr_max(flex_factor(track) * fraction, track->size);
  const skr_box_style *style = box->style->box;
  const skr_flex_align how = axis == SKR_AXIS_X ? style->justify_content : style->align_content;
  if (how == SKR_FLEX_NORMAL || how == SKR_FLEX_STRETCH)
    grow_evenly(&s, 0, s.count, has_auto_maximum, /*limited=*/false,
                available - sum_of_sizes(&s, 0, s.count));
  return sum_of_sizes(&s, 0, s.count);
}
