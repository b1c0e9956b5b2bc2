// Brings a path that reaches far beyond the view within float's range.
//
// A segment is halved until each part lies near the box, and is kept, or wholly beyond one of its
// sides. Such a part becomes a line along that side, which leaves every winding number inside the
// box as it was. Halving keeps its precision at any size, since the numbers shrink with the parts.
#include "geometry/rewrite.h"

// How far beyond the box, in pixels, a part may reach and still be kept. It is wide, so that few
// segments are halved, and still far within what the kernels take.
#define SLACK 2048.0

static skr_point nearest_in_box(const skr_clipper *clipper, skr_point point) {
  const skr_point pixel = skr_map_point(clipper->rewrite->to_pixels, point);
  const skr_rect box = clipper->box;
  return (skr_point){skr_clamp(pixel.x, box.x0, box.x1), skr_clamp(pixel.y, box.y0, box.y1)};
}

static void go_to(skr_clipper *clipper, skr_point point, skr_point pixel) {
  if (!clipper->begun) {
    skr_send_mark(clipper->next, VERB_BEGIN, point, point);
  } else if (!skr_same_point(clipper->at, point)) {
    const skr_segment line = skr_line(clipper->at, point);
    skr_send(clipper->next, &line);
  }
  clipper->begun = true;
  clipper->at = point;
  clipper->sent = pixel;
}

static void send_pending(skr_clipper *clipper) {
  if (clipper->has_pending)
    go_to(clipper, skr_map_point(clipper->rewrite->from_pixels, clipper->pending),
          clipper->pending);
  clipper->has_pending = false;
}

// Any number of moves along one side make one line.
static void move_along_side(skr_clipper *clipper, skr_point pixel) {
  const skr_point sent = clipper->sent, pending = clipper->pending;
  const bool in_line = (sent.x == pending.x && pending.x == pixel.x) ||
                       (sent.y == pending.y && pending.y == pixel.y) ||
                       skr_same_point(pending, pixel);
  if (!clipper->begun || !in_line)
    send_pending(clipper);
  clipper->pending = pixel;
  clipper->has_pending = true;
}

static void clip_segment(skr_clipper *clipper, const skr_segment *segment, int depth) {
  skr_rewrite *rewrite = clipper->rewrite;
  const skr_rect hull = skr_rewrite_hull(rewrite, segment);
  const skr_point start = segment->p[0], end = segment->p[segment->last];
  if (skr_rects_apart(hull, clipper->box) || depth == 0) {
    move_along_side(clipper, nearest_in_box(clipper, start));
    move_along_side(clipper, nearest_in_box(clipper, end));
  } else if (skr_rect_contains(skr_rect_grow(clipper->box, SLACK, SLACK), hull)) {
    send_pending(clipper);
    go_to(clipper, start, skr_map_point(rewrite->to_pixels, start));
    skr_send(clipper->next, segment);
    clipper->at = end;
    clipper->sent = skr_map_point(rewrite->to_pixels, end);
  } else {
    for (int i = 0; i < 2 && skr_rewrite_goes_on(rewrite); i++) {
      const skr_segment half = skr_segment_part(segment, i * 0.5, i * 0.5 + 0.5);
      clip_segment(clipper, &half, depth - 1);
    }
  }
}

void skr_clipper_step(void *user, const skr_segment *step) {
  enum { DEEPEST = 600 }; // more halvings than take 1e150 to a pixel
  skr_clipper *clipper = user;
  if (skr_is_segment(step->verb)) {
    clip_segment(clipper, step, DEEPEST);
  } else if (step->verb == VERB_BEGIN) {
    clipper->begun = clipper->has_pending = false;
  } else if (step->verb != VERB_DOT) {
    if (step->verb == VERB_END && clipper->filled) {
      const skr_segment closing = skr_line(step->p[0], step->p[1]);
      clip_segment(clipper, &closing, DEEPEST);
    }
    send_pending(clipper);
    if (clipper->begun)
      skr_send(clipper->next, step);
  } else if (skr_same_point(nearest_in_box(clipper, step->p[0]),
                            skr_map_point(clipper->rewrite->to_pixels, step->p[0]))) {
    skr_send(clipper->next, step);
  }
}
