// Converts COLR's gradients to the canvas's. COLR's stops may have any offsets in any order, and
// the canvas wants them sorted within 0 to 1. So the gradient's ends are moved to its first and
// last stop.
//
// Bare numbers in the reads are the byte offsets of fields, from OpenType's paint tables.
#include "text/colr.h"

// It bounds the insertion sort, which is used because it keeps equal stops in order.
enum { MAX_STOPS = 256 };

enum { STOP_SIZE = 6, VARIABLE_STOP_SIZE = 10 }; // in bytes

static skr_status read_stops(skr_colr *colr, skr_font_bytes color_line, size_t stop_size) {
  const size_t count = SKR_MIN(skr_font_u16(color_line, 1), MAX_STOPS);
  colr->stops.count = 0;
  SKR_TRY(skr_array_reserve(colr->painter->typesetter->env, &colr->stops, count));
  skr_stop *stops = colr->stops.items;
  for (size_t i = 0; i < count; i++) {
    const skr_font_bytes entry = skr_font_from(color_line, 3 + i * stop_size);
    const skr_stop stop = {skr_font_f2dot14(entry, 0), skr_colr_color(colr, skr_font_u16(entry, 2),
                                                                      skr_font_f2dot14(entry, 4))};
    size_t at = i;
    for (; at > 0 && stops[at - 1].offset > stop.offset; at--)
      stops[at] = stops[at - 1];
    stops[at] = stop;
  }
  colr->stops.count = count;
  colr->steps += count;
  return SKR_OK;
}

static skr_point point_at(skr_font_bytes table, size_t at) {
  return (skr_point){skr_font_i16(table, at), skr_font_i16(table, at + 2)};
}

// COLR gives a third point: the colour is constant along lines parallel to the one from the start
// to that point. The canvas's lines are perpendicular to its axis, so the end is projected onto the
// normal of that direction.
static void read_linear(skr_font_bytes table, skr_gradient *gradient) {
  const skr_point start = point_at(table, 4), end = point_at(table, 8), third = point_at(table, 12);
  const skr_point normal = {third.y - start.y, start.x - third.x};
  const double square = normal.x * normal.x + normal.y * normal.y;
  const double projection =
      square > 0 ? ((end.x - start.x) * normal.x + (end.y - start.y) * normal.y) / square : 0;
  gradient->start = start;
  gradient->end = (skr_point){start.x + normal.x * projection, start.y + normal.y * projection};
}

static void read_geometry(skr_font_bytes table, uint32_t format, skr_gradient *gradient) {
  if (format == SKR_COLR_LINEAR) {
    read_linear(table, gradient);
  } else if (format == SKR_COLR_RADIAL) {
    gradient->kind = SKR_GRADIENT_RADIAL;
    gradient->start = point_at(table, 4);
    gradient->start_radius = skr_font_u16(table, 8);
    gradient->end = point_at(table, 10);
    gradient->end_radius = skr_font_u16(table, 14);
  } else {
    gradient->kind = SKR_GRADIENT_SWEEP;
    gradient->start = gradient->end = point_at(table, 4);
    gradient->start_degrees = (skr_font_f2dot14(table, 8) + 1) * 180;
    gradient->end_degrees = (skr_font_f2dot14(table, 10) + 1) * 180;
  }
}

static void narrow(double *start, double *end, double low, double high) {
  const double length = *end - *start;
  *end = *start + length * high;
  *start += length * low;
}

// If all stops coincide, the range gets the smallest width that an offset can express.
static void fit_to_stops(skr_gradient *gradient, skr_stop *stops, size_t count) {
  const double low = stops[0].offset;
  const double high = stops[count - 1].offset > low ? stops[count - 1].offset : low + 1.0 / 16384;
  for (size_t i = 0; i < count; i++)
    stops[i].offset = (stops[i].offset - low) / (high - low);
  narrow(&gradient->start.x, &gradient->end.x, low, high);
  narrow(&gradient->start.y, &gradient->end.y, low, high);
  narrow(&gradient->start_radius, &gradient->end_radius, low, high);
  narrow(&gradient->start_degrees, &gradient->end_degrees, low, high);
  gradient->start_radius = skr_max(gradient->start_radius, 0);
  gradient->end_radius = skr_max(gradient->end_radius, 0);
}

skr_status skr_colr_gradient(skr_colr *colr, skr_font_bytes table, skr_affine transform,
                             skr_paint *paint) {
  const uint32_t format = skr_font_u8(table, 0);
  const skr_font_bytes color_line = skr_font_follow(table, 1, 3);
  SKR_TRY(read_stops(colr, color_line, format % 2 ? VARIABLE_STOP_SIZE : STOP_SIZE));
  if (colr->stops.count == 0 || !skr_affine_usable(transform)) {
    paint->color.a = 0;
    return SKR_OK;
  }
  skr_gradient gradient = SKR_GRADIENT_INIT;
  read_geometry(table, format & ~1u, &gradient);
  fit_to_stops(&gradient, colr->stops.items, colr->stops.count);
  gradient.stops = colr->stops.items;
  gradient.stop_count = colr->stops.count;
  gradient.transform = transform;
  gradient.premultiplied = true;
  if (skr_font_u8(color_line, 0) <= SKR_SPREAD_REFLECT) // COLR's extend modes have the same numbers
    gradient.spread = (skr_spread)skr_font_u8(color_line, 0);
  return skr_canvas_gradient(colr->painter->canvas, &gradient, &paint->shader);
}
