// The oracles for flattening and dashing: slow, plain, and far finer than the renderer.
#include "support/figure.h"

#include <stdlib.h>

// A rational Bezier curve.
typedef struct curve {
  int degree;
  skr_point p[4];
  double weights[4];
} curve;

// De Casteljau's steps. The last two points that they reach lie on the tangent, unless the curve
// rests at an end: it then heads for the nearest control point that lies elsewhere.
static vertex evaluate(curve c, double t) {
  skr_point tangent = {0, 0};
  for (int i = 1; i <= c.degree && skr_norm(tangent) == 0; i++)
    tangent =
        t < 0.5 ? skr_subtract(c.p[i], c.p[0]) : skr_subtract(c.p[c.degree], c.p[c.degree - i]);
  for (int degree = c.degree; degree > 0; degree--) {
    if (degree == 1 && !skr_same_point(c.p[0], c.p[1]))
      tangent = skr_subtract(c.p[1], c.p[0]);
    for (int i = 0; i < degree; i++) {
      const double weight = (1 - t) * c.weights[i] + t * c.weights[i + 1];
      c.p[i] = skr_mix(c.p[i], c.p[i + 1], t * c.weights[i + 1] / weight);
      c.weights[i] = weight;
    }
  }
  return (vertex){.at = c.p[0], .in = skr_unit(tangent), .out = skr_unit(tangent)};
}

static void add_chords(polyline *line, const curve *c, double from, double to, double tolerance) {
  const vertex a = evaluate(*c, from), b = evaluate(*c, to), mid = evaluate(*c, (from + to) / 2);
  const double stray = fabs(skr_cross(skr_subtract(mid.at, skr_mix(a.at, b.at, 0.5)), mid.in));
  const bool fine = to - from <= 1.0 / 16 && stray <= tolerance && skr_dot(a.in, b.in) > 0.9994;
  if (fine || c->degree == 1 || to - from < 1e-9) {
    PUSH(line, b);
  } else {
    add_chords(line, c, from, (from + to) / 2, tolerance);
    add_chords(line, c, (from + to) / 2, to, tolerance);
  }
}

static void add_curve(polyline *line, const curve *c, double tolerance) {
  bool moves = false;
  for (int i = 1; i <= c->degree; i++)
    moves |= !skr_same_point(c->p[i], c->p[0]);
  if (!moves)
    return;
  line->items[line->count - 1].out = evaluate(*c, 0).out;
  add_chords(line, c, 0, 1, tolerance);
}

// Adds the subpath from `step` up to `end`.
static void add_subpath(polyline *line, const figure_step *step, const figure_step *end,
                        skr_affine transform, double tolerance) {
  const skr_point start = skr_map_point(transform, step->p[0]);
  PUSH(line, (vertex){.at = start, .in = {1, 0}, .out = {1, 0}});
  while (++step < end) {
    curve c = {1, {line->items[line->count - 1].at, start}, {1, 1, 1, 1}};
    c.degree += (step->verb == 'Q' || step->verb == 'K') + 2 * (step->verb == 'C');
    for (int i = 0; i < c.degree && step->verb != 'Z'; i++)
      c.p[i + 1] = skr_map_point(transform, step->p[i]);
    if (step->verb == 'K')
      c.weights[1] = step->weight;
    add_curve(line, &c, tolerance);
  }
  line->items[line->count - 1].last = true;
  line->items[line->count - 1].closed = end[-1].verb == 'Z';
}

polyline figure_flatten(const figure *fig, skr_affine transform, double tolerance) {
  polyline line = {0};
  for (size_t first = 0, end = 1; first < fig->count; first = end++) {
    while (end < fig->count && fig->items[end].verb != 'M')
      end++;
    if (end - first > 1)
      add_subpath(&line, fig->items + first, fig->items + end, transform, tolerance);
  }
  return line;
}

double polyline_length(const polyline *line) {
  double length = 0;
  for (size_t i = 0; i < line->count; i++)
    if (!line->items[i].last)
      length += skr_norm(skr_subtract(line->items[i + 1].at, line->items[i].at));
  return length;
}

// Adds what lies between two distances along a subpath.
static void add_stretch(polyline *dashes, const polyline *subpath, double from, double to) {
  double start = 0;
  bool begun = false;
  for (const vertex *a = subpath->items; !a->last; a++) {
    const double length = skr_norm(skr_subtract(a[1].at, a->at)), end = start + length;
    for (int side = begun; side < 2 && (from < end || a[1].last); side++) {
      const double t = skr_min(((side ? to : from) - start) / length, 1);
      const skr_point tangent = skr_unit(skr_mix(a->out, a[1].in, t));
      PUSH(dashes, (vertex){.at = skr_mix(a->at, a[1].at, t),
                            .in = tangent,
                            .out = to > end && side ? a[1].out : tangent});
      begun = true;
    }
    if (begun && (to <= end || a[1].last)) {
      dashes->items[dashes->count - 1].last = true;
      return;
    }
    start = end;
  }
}

// Leads the dash at the end of a closed subpath on into the one that begins at `first`.
static void join_round(polyline *dashes, size_t first) {
  vertex *end = &dashes->items[dashes->count - 1];
  end->out = dashes->items[first].out;
  size_t last = first;
  while (!dashes->items[last].last)
    last++;
  end->closed = end->last = last + 1 == dashes->count;
  if (end->closed)
    return;
  for (size_t i = first + 1; i <= last; i++) {
    const vertex moved = dashes->items[i];
    PUSH(dashes, moved);
  }
  for (size_t i = last + 1; i < dashes->count; i++)
    dashes->items[first++] = dashes->items[i];
  dashes->count = first;
}

static void dash_subpath(polyline *dashes, const polyline *subpath, const skr_stroke *stroke) {
  double period = 0;
  for (size_t i = 0; i < 2 * stroke->dash_count; i++)
    period += stroke->dashes[i % stroke->dash_count];
  const double length = polyline_length(subpath);
  const size_t first = dashes->count;
  bool on_at_start = false, on_at_end = false;
  double from = -fmod(fmod(stroke->dash_offset, period) + period, period);
  for (size_t i = 0; from < length; i++) {
    const double to = from + stroke->dashes[i % stroke->dash_count];
    if (i % 2 == 0 && (to > 0 || from == 0)) {
      add_stretch(dashes, subpath, skr_max(from, 0), to);
      on_at_start |= from <= 0 && to > 0;
      on_at_end = to >= length;
    }
    from = to;
  }
  if (on_at_start && on_at_end && dashes->count > first &&
      subpath->items[subpath->count - 1].closed)
    join_round(dashes, first);
}

polyline polyline_dash(const polyline *line, const skr_stroke *stroke) {
  polyline dashes = {0};
  for (size_t i = 0, first = 0; i < line->count; i++) {
    if (!stroke->dash_count) {
      PUSH(&dashes, line->items[i]);
    } else if (line->items[i].last) {
      dash_subpath(&dashes, &(polyline){line->items + first, i + 1 - first}, stroke);
      first = i + 1;
    }
  }
  return dashes;
}
