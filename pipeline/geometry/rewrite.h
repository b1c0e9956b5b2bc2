// The steps by which skr_prepare_shape() rewrites a shape. Each takes the steps of a walk and
// passes others to the next:
//
//   path -> [dasher] -> [outliner] -> [clipper] -> builder
//
// All work in one space, in which the pen is a circle.
#pragma once

#include "base/memory.h"
#include "geometry/joins.h"

typedef struct skr_sink {
  void (*step)(void *user, const skr_segment *step);
  void *user;
} skr_sink;

static inline void skr_send(skr_sink sink, const skr_segment *step) {
  sink.step(sink.user, step);
}

// Sends a step that is no segment.
static inline void skr_send_mark(skr_sink sink, int verb, skr_point at, skr_point other) {
  skr_send(sink, &(skr_segment){.verb = verb, .last = 1, .p = {at, other}, .weight = 1});
}

// What the steps share.
typedef struct skr_rewrite {
  skr_env *env;
  skr_status status; // once this is a failure, the steps do no more
  uint32_t ticks;    // small pieces of work so far
  skr_affine to_pixels, from_pixels;
  double scale;      // the most pixels that a unit covers
  skr_rect view;     // in pixels
  skr_stroke stroke; // in the working space, but for its dashes
} skr_rewrite;

// Counts a little work, and now and then reads the clock. Returns false if the rewrite has failed
// or time is up.
static inline bool skr_rewrite_goes_on(skr_rewrite *rewrite) {
  if (rewrite->status == SKR_OK && ++rewrite->ticks % 4096 == 0)
    rewrite->status = skr_check_clock(rewrite->env);
  return rewrite->status == SKR_OK;
}

// The view, grown by `reach` units and two pixels for anti-aliasing and rounding. Nothing that lies
// outside it and reaches no farther than that can show.
static inline skr_rect skr_rewrite_surroundings(const skr_rewrite *rewrite, double reach) {
  const skr_affine m = rewrite->to_pixels;
  return skr_rect_grow(rewrite->view, reach * skr_norm((skr_point){m.a, m.c}) + 2,
                       reach * skr_norm((skr_point){m.b, m.d}) + 2);
}

// The box of pixels around a segment's control points.
static inline skr_rect skr_rewrite_hull(const skr_rewrite *rewrite, const skr_segment *segment) {
  skr_rect hull = SKR_NO_RECT;
  for (int i = 0; i <= segment->last; i++)
    hull = skr_rect_include(hull, skr_map_point(rewrite->to_pixels, segment->p[i]));
  return hull;
}

// Corner 0 to 3 of the view, in the working space.
static inline skr_point skr_rewrite_corner(const skr_rewrite *rewrite, int corner) {
  const skr_rect view = rewrite->view;
  return skr_map_point(rewrite->from_pixels,
                       (skr_point){corner & 1 ? view.x1 : view.x0, corner & 2 ? view.y1 : view.y0});
}

static inline bool skr_rects_apart(skr_rect a, skr_rect b) {
  return !(a.x0 < b.x1 && b.x0 < a.x1 && a.y0 < b.y1 && b.y0 < a.y1);
}

static inline double skr_rect_extent(skr_rect r) {
  return skr_max(r.x1 - r.x0, r.y1 - r.y0);
}

// ---- The clipper replaces what lies far outside `box` by lines along its sides.

typedef struct skr_clipper {
  skr_rewrite *rewrite;
  skr_sink next;
  skr_rect box; // in pixels
  bool filled;  // so an open subpath has a closing line
  // The last point that was sent, in the working space and in pixels.
  skr_point at, sent;
  bool begun; // any of this subpath has been sent
  // The end of a move along a side, in pixels. It is sent only once the outline leaves that side.
  skr_point pending;
  bool has_pending;
} skr_clipper;

void skr_clipper_step(void *user, const skr_segment *step);

// ---- The outliner turns a stroke into convex pieces that all wind the same way.

typedef struct skr_outliner {
  skr_rewrite *rewrite;
  skr_sink next;
} skr_outliner;

// Gives the skr_stroke_parts that feeds `outliner`.
skr_stroke_parts skr_outliner_parts(skr_outliner *outliner);

// ---- The dasher passes on the dashes that can show.

// Sends the dashes of `path`, which `to_work` takes to the working space, where the lengths in the
// stroke's pattern are `unit` times as long. Raises `*count` by their number.
void skr_dash_path(skr_rewrite *rewrite, const skr_path *path, skr_affine to_work, double unit,
                   uint64_t *count, skr_sink next);

// Maps a step to the working space, and keeps its products from overflowing.
static inline skr_segment skr_rewrite_map(const skr_segment *step, skr_affine to_work) {
  skr_segment mapped = skr_segment_map(step, to_work);
  for (int i = 0; i <= mapped.last; i++)
    mapped.p[i] = (skr_point){skr_clamp(mapped.p[i].x, -1e150, 1e150),
                              skr_clamp(mapped.p[i].y, -1e150, 1e150)};
  return mapped;
}
