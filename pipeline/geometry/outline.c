// Outlines a stroke that reaches too far for the raster kernel, as pieces to fill by non-zero.
//
// The stroke of a segment is what its normals sweep. A curve is halved until each part turns little
// and, where its edge passes the view, is straight to a fraction of a pixel. Pieces that touch
// share their edge exactly, so no seam shows between them.
#include "geometry/prepare.h"
#include "geometry/rewrite.h"

// In pixels, a third of what the kernels allow a curve.
#define TOLERANCE 0.03
// Of the turn within half a part: about 2.5 degrees.
#define MIN_COSINE 0.999

// A cross-section of the stroke: a point of the path, and the unit normal there.
typedef struct section {
  skr_point at, normal;
} section;

// Sends the points backwards if need be, so that all pieces wind the same way.
static void send_polygon(const skr_outliner *outliner, const skr_point *p, int count) {
  double area = 0;
  for (int i = 2; i < count; i++)
    area += skr_cross(skr_subtract(p[i - 1], p[0]), skr_subtract(p[i], p[0]));
  const int stride = area < 0 ? count - 1 : 1;
  skr_send_mark(outliner->next, VERB_BEGIN, p[0], p[0]);
  for (int i = 0; i < count; i++) {
    const skr_segment side = skr_line(p[i * stride % count], p[(i + 1) * stride % count]);
    skr_send(outliner->next, &side);
  }
  skr_send_mark(outliner->next, VERB_LOOP, p[0], p[0]);
}

// The pen's radius, or less if that already reaches well past the view from `at`.
static double useful_radius(const skr_rewrite *rewrite, skr_point at) {
  double farthest = 0;
  for (int i = 0; i < 4; i++)
    farthest = skr_max(farthest, skr_norm(skr_subtract(skr_rewrite_corner(rewrite, i), at)));
  return skr_min(rewrite->stroke.width / 2, 4 * farthest);
}

// What is swept between two sections, on the side `side` (1 or -1) of the path. That is a
// quadrilateral, or two triangles where the curve bends tighter than the pen and the normals cross.
static void send_side(const skr_outliner *outliner, section a, section b, double side) {
  const skr_rewrite *rewrite = outliner->rewrite;
  const double radius = skr_max(useful_radius(rewrite, a.at), useful_radius(rewrite, b.at));
  const skr_point a_tip = skr_step(a.at, a.normal, side * radius);
  const skr_point b_tip = skr_step(b.at, b.normal, side * radius);
  const double turn = skr_cross(a.normal, b.normal);
  const double crossing = turn != 0 ? skr_cross(skr_subtract(b.at, a.at), b.normal) / turn : 0;
  if (crossing * side > 0 && fabs(crossing) < radius) { // the sections cross
    const skr_point pivot = skr_step(a.at, a.normal, crossing);
    send_polygon(outliner, (skr_point[]){pivot, a.at, b.at}, 3);
    send_polygon(outliner, (skr_point[]){pivot, a_tip, b_tip}, 3);
  } else {
    send_polygon(outliner, (skr_point[]){a.at, a_tip, b_tip, b.at}, 4);
  }
}

// A sector of the pen, of at most half a turn between two unit vectors, as two conics.
static void send_sector(const skr_outliner *outliner, skr_point at, skr_point from, skr_point to) {
  const double radius = useful_radius(outliner->rewrite, at);
  const skr_point middle = skr_dot(from, to) > 0
                               ? skr_unit(skr_add(from, to))
                               : skr_unit(skr_perpendicular(skr_subtract(from, to)));
  const skr_point radii[3] = {from, middle, to};
  const double weight = skr_norm(skr_add(from, middle)) / 2;
  const skr_segment out = skr_line(at, skr_step(at, from, radius));
  const skr_segment back = skr_line(skr_step(at, to, radius), at);
  skr_send_mark(outliner->next, VERB_BEGIN, at, at);
  skr_send(outliner->next, &out);
  for (int i = 0; i < 2; i++) {
    const skr_point control =
        skr_step(at, skr_add(radii[i], radii[i + 1]), radius / (2 * weight * weight));
    const skr_point start = skr_step(at, radii[i], radius);
    const skr_point end = skr_step(at, radii[i + 1], radius);
    skr_send(outliner->next,
             &(skr_segment){
                 .verb = VERB_CONIC, .last = 2, .p = {start, control, end}, .weight = weight});
  }
  skr_send(outliner->next, &back);
  skr_send_mark(outliner->next, VERB_LOOP, at, at);
}

static void outline_corner(void *user, skr_point at, const skr_corner *corner) {
  const skr_outliner *outliner = user;
  const skr_rewrite *rewrite = outliner->rewrite;
  const skr_segment dot = skr_line(at, at);
  if (skr_rects_apart(skr_rewrite_hull(rewrite, &dot),
                      skr_rewrite_surroundings(rewrite, skr_stroke_reach(&rewrite->stroke))))
    return;
  if (corner->round) {
    send_sector(outliner, at, corner->rim[0], corner->rim[1]);
    return;
  }
  skr_point points[5] = {at};
  for (int i = 0; i < corner->count; i++)
    points[i + 1] = skr_step(at, corner->rim[i], outliner->rewrite->stroke.width / 2);
  send_polygon(outliner, points, corner->count + 1);
}

static section section_at(const skr_segment *segment, double t) {
  return (section){.at = skr_segment_point(segment, t),
                   .normal = skr_perpendicular(skr_segment_tangent(segment, t))};
}

// Whether the stroke's edge, `offset` from the path, bends within sight between three sections.
static bool bend_shows(const skr_rewrite *rewrite, const section sections[3], double offset) {
  skr_segment edge = {.verb = VERB_QUAD, .last = 2, .weight = 1};
  for (int i = 0; i < 3; i++)
    edge.p[i] = skr_step(sections[i].at, sections[i].normal, offset);
  const skr_point bulge = skr_subtract(edge.p[1], skr_mix(edge.p[0], edge.p[2], 0.5));
  const double error = fabs(skr_dot(bulge, sections[1].normal));
  const double noise = (fabs(offset) + skr_norm(sections[1].at)) * 1e-14; // of rounding in double
  return error * rewrite->scale > TOLERANCE && error > noise &&
         !skr_rects_apart(skr_rewrite_hull(rewrite, &edge),
                          skr_rewrite_surroundings(rewrite, 2 * error));
}

// Halves the range until it is fine enough to be one piece. A curve always has four, since three
// samples could miss a loop. A range of 2^-32 that still turns sharply is a cusp.
static void outline_range(const skr_outliner *outliner, const skr_segment *curve, double from,
                          double to) {
  skr_rewrite *rewrite = outliner->rewrite;
  const double radius = rewrite->stroke.width / 2, middle = (from + to) / 2;
  const skr_segment part = skr_segment_part(curve, from, to);
  if (!skr_rewrite_goes_on(rewrite) ||
      skr_rects_apart(skr_rewrite_hull(rewrite, &part), skr_rewrite_surroundings(rewrite, radius)))
    return;
  const section sections[3] = {section_at(curve, from), section_at(curve, middle),
                               section_at(curve, to)};
  const bool gentle = skr_dot(sections[0].normal, sections[1].normal) > MIN_COSINE &&
                      skr_dot(sections[1].normal, sections[2].normal) > MIN_COSINE;
  const bool fine = curve->verb == VERB_LINE ||
                    (gentle && to - from <= 0.25 && !bend_shows(rewrite, sections, radius) &&
                     !bend_shows(rewrite, sections, -radius));
  if (!fine && to - from > 0x1p-32) {
    outline_range(outliner, curve, from, middle);
    outline_range(outliner, curve, middle, to);
  } else if (gentle) {
    send_side(outliner, sections[0], sections[2], 1);
    send_side(outliner, sections[0], sections[2], -1);
  } else { // a cusp, where the pen turns on the spot
    send_sector(outliner, sections[1].at, sections[0].normal, skr_times(sections[0].normal, -1));
    send_sector(outliner, sections[1].at, skr_times(sections[0].normal, -1), sections[0].normal);
  }
}

static void outline_segment(void *user, const skr_segment *segment) {
  outline_range(user, segment, 0, 1);
}

skr_stroke_parts skr_outliner_parts(skr_outliner *outliner) {
  return (skr_stroke_parts){.stroke = &outliner->rewrite->stroke,
                            .segment = outline_segment,
                            .corner = outline_corner,
                            .user = outliner};
}
