// Arcs, rectangles and ellipses, as lines and conics of at most a quarter turn.
#include "geometry/builder.h"

// The arc is worked out where its ellipse is the unit circle, by steps from its start. The centre
// never appears, so a short arc of a huge ellipse keeps its precision.
//
// On that circle, half the chord is the sine of half the arc's angle. If it is over 1, the radii
// are too small, and grow as SVG prescribes. The tangent at the start is the chord turned back by
// the half angle. A piece of angle 2a is a conic of weight cos a, whose control point lies tan a
// along the tangent from each of its ends.
void skr_path_builder_arc_to(skr_path_builder *builder, double rx, double ry, double degrees,
                             bool large, bool sweep, double x, double y) {
  const skr_point start = builder->at, end = {x, y};
  builder->nan_if_invalid += rx * 0 + ry * 0 + degrees * 0;
  if (skr_same_point(start, end))
    return;
  const skr_affine rotation = degrees != 0 ? skr_rotation(degrees) : SKR_IDENTITY;
  const skr_point span = skr_turn(skr_subtract(end, start), (skr_point){rotation.a, -rotation.b});
  const skr_point chord = {span.x / fabs(rx), span.y / fabs(ry)};
  const double half_chord = skr_norm(chord) / 2;
  if (!(half_chord > 0 && isfinite(half_chord))) {
    skr_path_builder_line_to(builder, x, y);
    return;
  }
  const double growth = skr_max(half_chord, 1), side = sweep ? 1 : -1;
  const skr_affine axes = skr_concat(rotation, skr_scaling(fabs(rx) * growth, fabs(ry) * growth));
  const double sine = skr_min(half_chord, 1), cosine = sqrt(1 - sine * sine) * (large ? -1 : 1);
  const double half_angle = atan2(sine, cosine);
  const int pieces = (int)skr_clamp(ceil(half_angle / (SKR_PI / 4) - 1e-9), 1, 4);
  const skr_point half_turn = {cos(half_angle / pieces), side * sin(half_angle / pieces)};
  const double leg = fabs(half_turn.y) / half_turn.x;
  skr_point tangent = skr_turn(skr_unit(chord), (skr_point){cosine, -side * sine});
  for (int i = 1; i <= pieces; i++) {
    const skr_point control = skr_step(builder->at, skr_map_vector(axes, tangent), leg);
    tangent = skr_turn(skr_turn(tangent, half_turn), half_turn);
    const skr_point to = i == pieces ? end : skr_step(control, skr_map_vector(axes, tangent), leg);
    skr_path_builder_conic_to(builder, control.x, control.y, to.x, to.y, half_turn.x);
  }
}

static void quarter_to(skr_path_builder *builder, double x1, double y1, double x, double y) {
  skr_path_builder_conic_to(builder, x1, y1, x, y, M_SQRT1_2);
}

void skr_path_builder_rect(skr_path_builder *builder, skr_rect rect, double rx, double ry) {
  const double x0 = rect.x0, y0 = rect.y0, x1 = rect.x1, y1 = rect.y1;
  builder->nan_if_invalid += rx * 0 + ry * 0;
  rx = skr_min(rx, (x1 - x0) / 2);
  ry = skr_min(ry, (y1 - y0) / 2);
  if (rx > 0 && ry > 0) {
    // Sides that the corners use up must vanish, not run backwards by a rounding error.
    const double left = x0 + rx, right = 2 * rx < x1 - x0 ? x1 - rx : left;
    const double top = y0 + ry, bottom = 2 * ry < y1 - y0 ? y1 - ry : top;
    skr_path_builder_move_to(builder, left, y0);
    skr_path_builder_line_to(builder, right, y0);
    quarter_to(builder, x1, y0, x1, top);
    skr_path_builder_line_to(builder, x1, bottom);
    quarter_to(builder, x1, y1, right, y1);
    skr_path_builder_line_to(builder, left, y1);
    quarter_to(builder, x0, y1, x0, bottom);
    skr_path_builder_line_to(builder, x0, top);
    quarter_to(builder, x0, y0, left, y0);
  } else {
    skr_path_builder_move_to(builder, x0, y0);
    skr_path_builder_line_to(builder, x1, y0);
    skr_path_builder_line_to(builder, x1, y1);
    skr_path_builder_line_to(builder, x0, y1);
  }
  skr_path_builder_close(builder);
}

void skr_path_builder_ellipse(skr_path_builder *builder, double cx, double cy, double rx,
                              double ry) {
  skr_path_builder_move_to(builder, cx + rx, cy);
  quarter_to(builder, cx + rx, cy + ry, cx, cy + ry);
  quarter_to(builder, cx - rx, cy + ry, cx - rx, cy);
  quarter_to(builder, cx - rx, cy - ry, cx, cy - ry);
  quarter_to(builder, cx + rx, cy - ry, cx + rx, cy);
  skr_path_builder_close(builder);
}
