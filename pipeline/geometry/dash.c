// Cuts a path into dashes, which are exact parts of its curves.
//
// Only stretches that can show are stepped through dash by dash; the pattern jumps over the rest.
// A dash that shows is sent whole as far as its segment goes, so every view gets the same pieces.
#include "geometry/arc_length.h"
#include "geometry/prepare.h"
#include "geometry/rewrite.h"

// A dash shorter than this many pixels has no direction in float, so it is sent as a dot.
#define SHORTEST_DASH (1.0 / 64)
// A stretch this many pixels long is not worth halving to see which part of it shows.
#define SHORT_STRETCH 32.0

// A place in the pattern. Elements with an even index are dashes.
typedef struct phase {
  size_t index;
  double left; // of that element
  bool spent;  // the element has been drawn to its end
} phase;

typedef struct dasher {
  skr_rewrite *rewrite;
  skr_sink next;
  uint64_t *count;
  const double *ends; // where each element of the pattern ends
  size_t elements;
  double period, shortest;
  double reach;          // in pixels
  skr_rect surroundings; // of the view
  phase first, now;

  skr_segment segment;   // the one being cut,
  double length;         // its length,
  double at, t;          // and how far along it `now` is
  skr_speed_curve speed; // unless it is a line

  bool in_dash, sent; // a dash is under way; its BEGIN has gone out
  double dash_length; // so far
  skr_point start, end, direction;

  // A dash at the very start of a subpath waits, since the last one may lead into it.
  bool at_subpath_start, holding;
  SKR_ARRAY(skr_segment) held;
} dasher;

static double element_length(const dasher *d, size_t index) {
  return d->ends[index] - (index ? d->ends[index - 1] : 0);
}

static phase phase_at(const dasher *d, double distance) {
  double offset = fmod(distance, d->period);
  offset = offset < 0 ? offset + d->period : offset;
  offset = offset < d->period ? offset : 0;
  size_t low = 0, high = d->elements - 1;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (d->ends[middle] < offset)
      low = middle + 1;
    else
      high = middle;
  }
  low += d->ends[low] == offset && element_length(d, low) > 0;
  return (phase){low, d->ends[low] - offset, false};
}

static void end_dash(dasher *d) {
  if (d->sent && !d->holding) {
    skr_send_mark(d->next, VERB_END, d->end, d->start);
  } else if (d->in_dash && !d->sent && d->rewrite->stroke.cap != SKR_CAP_BUTT) {
    skr_send_mark(d->next, VERB_BEGIN, d->start, d->start);
    skr_send_mark(d->next, VERB_DOT, d->start, d->direction);
  }
  d->in_dash = d->sent = d->holding = d->at_subpath_start = false;
}

// Adds the segment's part from `d->t` to `t`, which is `length` long, to the dash under way.
static void extend_dash(dasher *d, double t, double length) {
  const skr_segment part = skr_segment_part(&d->segment, d->t, t);
  if (!d->in_dash) {
    ++*d->count;
    d->in_dash = true;
    d->dash_length = 0;
    d->start = part.p[0];
    if (length <= d->shortest)
      d->direction = skr_segment_tangent(&d->segment, d->t);
  }
  d->dash_length += length;
  if (d->dash_length <= d->shortest || t == d->t)
    return;
  if (!d->sent) {
    d->sent = true;
    d->start = part.p[0];
    d->holding = d->at_subpath_start;
    if (!d->holding)
      skr_send_mark(d->next, VERB_BEGIN, d->start, d->start);
  }
  d->end = part.p[part.last];
  if (d->holding)
    d->rewrite->status = skr_array_push(d->rewrite->env, &d->held, part);
  else
    skr_send(d->next, &part);
}

static double parameter_at(const dasher *d, double distance) {
  if (distance >= d->length)
    return 1;
  return d->segment.verb == VERB_LINE ? distance / d->length
                                      : skr_advance_along(&d->speed, d->t, distance - d->at);
}

// Moves the pattern on by a length that does not show.
static void jump(dasher *d, double length) {
  end_dash(d);
  if (length < d->now.left)
    d->now.left -= length;
  else
    d->now = phase_at(d, d->ends[d->now.index] + fmod(length - d->now.left, d->period));
}

// Sends the dashes that touch the segment between two distances along it.
static void cut_stretch(dasher *d, double from, double to) {
  skr_rewrite *rewrite = d->rewrite;
  const double expected = floor((to - from) / d->period) * (double)d->elements / 2;
  rewrite->status = skr_check_limit(rewrite->env, SKR_LIMIT_DASHES,
                                    *d->count + (uint64_t)skr_clamp(expected, 0, 0x1p62));
  if (from - d->at > d->now.left) {
    jump(d, from - d->at);
    const double back = skr_min(element_length(d, d->now.index) - d->now.left, from - d->at);
    d->now.left += back;
    d->t = parameter_at(d, from - back);
    d->at = from - back;
  }
  // What rounding leaves of the segment must not start a dash, or of a dash cross a corner.
  const double noise = d->length * 1e-10;
  while (d->at < to && skr_rewrite_goes_on(rewrite)) {
    const uint32_t ticks = rewrite->ticks;
    if (d->now.spent) {
      end_dash(d);
      d->now.index = d->now.index + 1 < d->elements ? d->now.index + 1 : 0;
      d->now.left = element_length(d, d->now.index);
    }
    const double step = skr_min(d->now.left, d->length - d->at);
    const double reached = d->at + step < d->length - noise ? d->at + step : d->length;
    const double t = parameter_at(d, reached);
    if (d->now.index % 2 == 0)
      extend_dash(d, t, step);
    else
      d->at_subpath_start = false;
    d->now.left -= step;
    d->now.spent = d->now.left <= noise;
    d->at = reached;
    d->t = t;
    // Each step of outlining or clipping a huge dash counts too, so the limit bounds the work.
    *d->count += rewrite->ticks - ticks;
    if (*d->count > rewrite->env->limits[SKR_LIMIT_DASHES])
      rewrite->status = skr_check_limit(rewrite->env, SKR_LIMIT_DASHES, *d->count);
  }
}

// However wide it is, a line's dash with no caps shows only where the view lies abreast of it.
static bool lies_abreast(const dasher *d, const skr_segment *line) {
  const skr_point direction = skr_segment_tangent(line, 0);
  double low = INFINITY, high = -INFINITY;
  for (int i = 0; i < 4; i++) {
    const skr_point corner = skr_rewrite_corner(d->rewrite, i);
    const double along = skr_dot(skr_subtract(corner, line->p[0]), direction);
    low = skr_min(low, along);
    high = skr_max(high, along);
  }
  return high >= 0 && low <= skr_segment_length(line, 0, 1);
}

typedef enum showing { HIDDEN, PARTLY, SHOWN } showing;

// `joined` says that the part may have a join at one of its ends.
static showing how_much_shows(const dasher *d, const skr_segment *part, bool joined) {
  const skr_rect hull = skr_rewrite_hull(d->rewrite, part);
  if (skr_rects_apart(hull, d->surroundings))
    return HIDDEN;
  const bool flat_ended = part->verb == VERB_LINE && d->rewrite->stroke.cap == SKR_CAP_BUTT;
  if (skr_rect_contains(skr_rect_grow(d->rewrite->view, SHORT_STRETCH, SHORT_STRETCH), hull) ||
      skr_rect_extent(hull) < SHORT_STRETCH + (flat_ended ? 0 : d->reach))
    return SHOWN;
  return flat_ended && !joined && !lies_abreast(d, part) ? HIDDEN : PARTLY;
}

// Cuts what shows between two parameters, which are `start` and `end` along the segment.
static void cut_range(dasher *d, double from, double to, double start, double end) {
  if (end <= d->at || !skr_rewrite_goes_on(d->rewrite))
    return;
  const skr_segment part = skr_segment_part(&d->segment, from, to);
  const showing shows = how_much_shows(d, &part, from == 0 || to == 1);
  if (shows == SHOWN || (shows == PARTLY && end - start < d->period && d->elements < 64)) {
    cut_stretch(d, start, end);
  } else if (shows == PARTLY) {
    const double middle = (from + to) / 2;
    const double between = skr_min(start + skr_segment_length(&d->segment, from, middle), end);
    cut_range(d, from, middle, start, between);
    cut_range(d, middle, to, between, end);
  }
}

// A segment too long for its parameter to resolve a dash is halved first.
static void cut_segment(dasher *d, const skr_segment *segment, bool first, bool last, int depth) {
  const showing shows = depth ? how_much_shows(d, segment, first || last) : HIDDEN;
  if (shows == PARTLY &&
      skr_rect_extent(skr_rewrite_hull(d->rewrite, segment)) > 2 * SKR_KERNEL_REACH) {
    for (int i = 0; i < 2 && skr_rewrite_goes_on(d->rewrite); i++) {
      const skr_segment half = skr_segment_part(segment, i * 0.5, i * 0.5 + 0.5);
      cut_segment(d, &half, first && i == 0, last && i == 1, depth - 1);
    }
    return;
  }
  d->segment = *segment;
  if (segment->verb != VERB_LINE)
    d->speed = skr_speed_curve_of(segment);
  d->length = skr_segment_length(segment, 0, 1);
  d->at = d->t = 0;
  if (shows == SHOWN)
    cut_stretch(d, 0, d->length);
  else if (shows == PARTLY)
    cut_range(d, 0, 1, 0, d->length);
  if (d->at < d->length)
    jump(d, d->length - d->at);
}

static void end_subpath(dasher *d, bool closed) {
  const bool ring = closed && d->holding;
  const bool leads_in = closed && d->sent && !d->holding && d->held.count;
  if (!leads_in)
    end_dash(d);
  if (!d->held.count)
    return;
  const skr_segment *held = d->held.items, *last = &held[d->held.count - 1];
  if (!leads_in) {
    d->start = held->p[0];
    skr_send_mark(d->next, VERB_BEGIN, d->start, d->start);
  }
  for (; held <= last; held++)
    skr_send(d->next, held);
  skr_send_mark(d->next, ring ? VERB_LOOP : VERB_END, last->p[last->last], d->start);
  d->in_dash = d->sent = false;
  d->held.count = 0;
}

static void dash_step(dasher *d, const skr_segment *step) {
  enum { DEEPEST = 600 }; // more halvings than take 1e150 to a pixel
  if (skr_is_segment(step->verb)) {
    cut_segment(d, step, true, true, DEEPEST);
  } else if (step->verb == VERB_BEGIN) {
    d->now = d->first;
    d->at_subpath_start = true;
  } else if (step->verb != VERB_DOT) {
    end_subpath(d, step->verb == VERB_LOOP);
  } else if (d->now.index % 2 == 0) {
    skr_send_mark(d->next, VERB_BEGIN, step->p[0], step->p[0]);
    skr_send(d->next, step);
  }
}

void skr_dash_path(skr_rewrite *rewrite, const skr_path *path, skr_affine to_work, double unit,
                   uint64_t *count, skr_sink next) {
  const skr_stroke *stroke = &rewrite->stroke;
  dasher d = {.rewrite = rewrite, .next = next};
  d.count = count;
  d.elements = stroke->dash_count * (1 + stroke->dash_count % 2);
  double *ends = skr_alloc(rewrite->env, d.elements, sizeof *ends);
  if (!ends) {
    rewrite->status = skr_memory_failure(rewrite->env);
    return;
  }
  for (size_t i = 0; i < d.elements; i++)
    ends[i] = d.period += skr_clamp(stroke->dashes[i % stroke->dash_count] * unit, 0, 1e200);
  ends[d.elements - 1] = d.period = skr_max(d.period, 1e-300);
  d.ends = ends;
  d.first = phase_at(&d, stroke->dash_offset * unit);
  d.shortest = stroke->cap == SKR_CAP_BUTT ? 0 : SHORTEST_DASH / rewrite->scale;
  d.reach = skr_stroke_reach(stroke) * rewrite->scale;
  d.surroundings = skr_rewrite_surroundings(rewrite, skr_stroke_reach(stroke));
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path);
       skr_rewrite_goes_on(rewrite) && skr_walk_next(&walk, &step);) {
    step = skr_rewrite_map(&step, to_work);
    dash_step(&d, &step);
  }
  skr_free(d.held.items);
  skr_free(ends);
}
