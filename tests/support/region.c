// A stroke is taken as SVG defines it: the union of what its normals sweep, its joins and its caps.
#include "support/region.h"

#include <stdlib.h>

// Besides its probes' bits a pixel has two for what they may miss: an edge of a fill, or of one of
// a stroke's pieces, that passes within the margin.
enum {
  PROBES = 9,
  ALL_PROBES = (1 << PROBES) - 1,
  FILL_EDGE = 1 << PROBES,
  PIECE_EDGE = 2 << PROBES
};
#define TOLERANCE 0.004 // pixels

region region_create(int width, int height, double margin) {
  const size_t pixels = (size_t)width * (size_t)height;
  const region reg = {width,
                      height,
                      margin,
                      calloc(pixels, sizeof *reg.probes),
                      calloc(pixels * PROBES, sizeof *reg.steps),
                      SKR_NO_RECT};
  assert_true(reg.probes && reg.steps);
  return reg;
}

void region_free(region *reg) {
  free(reg->probes);
  free(reg->steps);
}

verdict region_at(const region *reg, int x, int y) {
  const unsigned probes = reg->probes[y * reg->width + x];
  if ((probes & ~PIECE_EDGE) == ALL_PROBES)
    return INSIDE;
  return probes ? NEAR_EDGE : OUTSIDE;
}

// The first of `count` pixels whose centre is at or after `place`.
static int pixel_from(double place, int count) {
  return (int)ceil(skr_clamp(place - 0.5, 0, count));
}

static void mark_near(region *reg, skr_point a, skr_point b, unsigned mark) {
  const double margin = reg->margin;
  const skr_point span = skr_subtract(b, a);
  const int bottom = pixel_from(skr_max(a.y, b.y) + margin, reg->height);
  for (int y = pixel_from(skr_min(a.y, b.y) - margin, reg->height); y < bottom; y++) {
    const double x0 = skr_mix(a, b, skr_clamp((y + 0.5 - margin - a.y) / span.y, 0, 1)).x;
    const double x1 = skr_mix(a, b, skr_clamp((y + 0.5 + margin - a.y) / span.y, 0, 1)).x;
    const int right = pixel_from(skr_max(x0, x1) + margin, reg->width);
    for (int x = pixel_from(skr_min(x0, x1) - margin, reg->width); x < right; x++) {
      const skr_point centre = {x + 0.5, y + 0.5};
      const double t =
          skr_clamp(skr_dot(skr_subtract(centre, a), span) / skr_dot(span, span), 0, 1);
      if (skr_norm(skr_subtract(centre, skr_mix(a, b, t))) < margin)
        reg->probes[y * reg->width + x] |= mark;
    }
  }
}

static void add_edge(region *reg, skr_point a, skr_point b, unsigned mark) {
  static const skr_point around[PROBES] = {
      {0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {0.7, 0.7}, {0.7, -0.7}, {-0.7, 0.7}, {-0.7, -0.7}};
  mark_near(reg, a, b, mark);
  reg->touched = skr_rect_include(skr_rect_include(reg->touched, a), b);
  for (int probe = 0; probe < PROBES; probe++) {
    const skr_point shift = skr_times(around[probe], reg->margin);
    const int end = pixel_from(skr_max(a.y, b.y) - shift.y, reg->height);
    for (int y = pixel_from(skr_min(a.y, b.y) - shift.y, reg->height); y < end; y++) {
      const skr_point crossing = skr_mix(a, b, (y + 0.5 + shift.y - a.y) / (b.y - a.y));
      const int x = pixel_from(crossing.x - shift.x, reg->width);
      if (x < reg->width)
        reg->steps[(y * reg->width + x) * PROBES + probe] += a.y < b.y ? 1 : -1;
    }
  }
}

static void end_polygon(region *reg, skr_fill_rule rule) {
  const skr_rect box = skr_rect_grow(reg->touched, reg->margin + 1, reg->margin + 1);
  const int right = pixel_from(box.x1 + 1, reg->width), bottom = pixel_from(box.y1, reg->height);
  for (int y = pixel_from(box.y0, reg->height); y < bottom; y++) {
    int winding[PROBES] = {0};
    for (int at = y * reg->width + pixel_from(box.x0, reg->width); at < y * reg->width + right;
         at++)
      for (int probe = 0; probe < PROBES; probe++) {
        winding[probe] += reg->steps[at * PROBES + probe];
        reg->steps[at * PROBES + probe] = 0;
        if (rule == SKR_FILL_NONZERO ? winding[probe] : winding[probe] & 1)
          reg->probes[at] |= 1U << probe;
      }
  }
  reg->touched = SKR_NO_RECT;
}

void region_fill(region *reg, const figure *fig, skr_affine transform, skr_fill_rule rule) {
  const polyline line = figure_flatten(fig, transform, TOLERANCE);
  for (size_t i = 0, first = 0; i < line.count; i++) {
    add_edge(reg, line.items[i].at, line.items[line.items[i].last ? first : i + 1].at, FILL_EDGE);
    first = line.items[i].last ? i + 1 : first;
  }
  end_polygon(reg, rule);
  free(line.items);
}

// ---- Strokes

typedef struct pen {
  region *reg;
  const skr_stroke *stroke;
  skr_affine transform;
  double radius;
} pen;

// The corners are offsets from `at`, in half widths.
static void add_piece(const pen *p, skr_point at, const skr_point *corners, int count) {
  for (int i = 0; i < count; i++)
    add_edge(p->reg, skr_map_point(p->transform, skr_step(at, corners[i], p->radius)),
             skr_map_point(p->transform, skr_step(at, corners[(i + 1) % count], p->radius)),
             PIECE_EDGE);
  end_polygon(p->reg, SKR_FILL_NONZERO);
}

static void add_sector(const pen *p, skr_point at, skr_point from, double angle) {
  enum { CHORDS = 128 };
  skr_point corners[CHORDS + 2] = {{0, 0}};
  for (int i = 0; i <= CHORDS; i++)
    corners[i + 1] = skr_turn(from, (skr_point){cos(angle * i / CHORDS), sin(angle * i / CHORDS)});
  add_piece(p, at, corners, CHORDS + 2);
}

static void add_cap(const pen *p, skr_point at, skr_point outward) {
  const skr_point left = skr_perpendicular(outward), right = skr_times(left, -1);
  if (p->stroke->cap == SKR_CAP_ROUND)
    add_sector(p, at, right, SKR_PI);
  if (p->stroke->cap == SKR_CAP_SQUARE)
    add_piece(p, at, (skr_point[]){left, skr_add(left, outward), skr_add(right, outward), right},
              4);
}

static void add_join(const pen *p, skr_point at, skr_point in, skr_point out) {
  const double turn = atan2(skr_cross(in, out), skr_dot(in, out)), half = fabs(turn) / 2;
  const skr_point first = skr_times(skr_perpendicular(in), turn > 0 ? -1 : 1);
  const skr_point last = skr_times(skr_perpendicular(out), turn > 0 ? -1 : 1);
  const skr_join join = p->stroke->join;
  const double limit = p->stroke->miter_limit;
  double along = 0; // how far the two sides go on
  if ((join == SKR_JOIN_MITER || join == SKR_JOIN_MITER_CLIP) && 1 / cos(half) <= limit)
    along = tan(half);
  else if (join == SKR_JOIN_MITER_CLIP)
    along = (limit - cos(half)) / sin(half);
  if (join == SKR_JOIN_ROUND)
    add_sector(p, at, first, turn);
  else
    add_piece(
        p, at,
        (skr_point[]){{0, 0}, first, skr_step(first, in, along), skr_step(last, out, -along), last},
        5);
}

static void add_sweep(const pen *p, const vertex *a, const vertex *b) {
  const skr_point from = skr_perpendicular(a->out), to = skr_perpendicular(b->in);
  const skr_point end = skr_times(skr_subtract(b->at, a->at), 1 / p->radius);
  if (skr_dot(from, to) < 0.9) { // a cusp
    add_sector(p, a->at, from, 2 * SKR_PI);
    return;
  }
  for (int side = -1; side <= 1; side += 2)
    add_piece(p, a->at, (skr_point[]){{0, 0}, skr_times(from, side), skr_step(end, to, side), end},
              4);
}

static void add_subpath(const pen *p, const vertex *first, const vertex *last) {
  for (const vertex *v = first; v < last; v++) {
    add_sweep(p, v, v + 1);
    if (v > first && !skr_same_point(v->in, v->out))
      add_join(p, v->at, v->in, v->out);
  }
  if (last->closed && last > first) {
    add_join(p, first->at, last->in, first->out);
  } else {
    add_cap(p, first->at, skr_times(first->out, -1));
    add_cap(p, last->at, last->in);
  }
}

void region_stroke(region *reg, const figure *fig, skr_affine transform, const skr_stroke *stroke) {
  const pen p = {reg, stroke, stroke->non_scaling ? SKR_IDENTITY : transform, stroke->width / 2};
  const polyline whole = figure_flatten(fig, stroke->non_scaling ? transform : SKR_IDENTITY,
                                        TOLERANCE / skr_largest_scale(p.transform));
  const polyline line = polyline_dash(&whole, stroke);
  for (size_t i = 0, first = 0; i < line.count; i++)
    if (line.items[i].last) {
      add_subpath(&p, line.items + first, line.items + i);
      first = i + 1;
    }
  free(whole.items);
  free(line.items);
}

// ---- Areas

// The area within the unit square that lies to the right of an edge, signed by its direction.
static double area_right_of(skr_point a, skr_point b) {
  const double top = skr_clamp(a.y, 0, 1), bottom = skr_clamp(b.y, 0, 1);
  if (top == bottom)
    return 0;
  const double x0 = skr_mix(a, b, (top - a.y) / (b.y - a.y)).x;
  const double x1 = skr_mix(a, b, (bottom - a.y) / (b.y - a.y)).x;
  const double c0 = skr_clamp(x0, 0, 1), c1 = skr_clamp(x1, 0, 1);
  if (fabs(x1 - x0) < 1e-9)
    return (bottom - top) * (1 - c0);
  // The mean of 1 - clamp(x), by its antiderivative.
  const double integral = skr_min(x1, 0) - skr_min(x0, 0) + (c1 - c0) * (1 - (c0 + c1) / 2);
  return (bottom - top) * integral / (x1 - x0);
}

double polyline_area_in_pixel(const polyline *line, int x, int y) {
  const skr_point corner = {x, y};
  double area = 0;
  for (size_t i = 0, first = 0; i < line->count; i++) {
    const vertex *from = &line->items[i], *to = from->last ? &line->items[first] : from + 1;
    area += area_right_of(skr_subtract(from->at, corner), skr_subtract(to->at, corner));
    first = from->last ? i + 1 : first;
  }
  return area;
}
