// Fills and strokes. PDF has only lines and cubics, and Cairo holds points in 24.8 fixed point.
#include "pdf/writer.h"

#include "geometry/prepare.h"
#include "geometry/segment.h"

// A shape that reaches beyond this is first cut down to the view, in double.
static const skr_rect FIXED_POINT_RANGE = {-1e5, -1e5, 1e5, 1e5};

static const double SHORTEST_LINE = 2.0 / 256; // that survives the rounding to fixed point
static const double CONIC_TOLERANCE = 1.0 / 512;

enum { SHAPE_BYTES = 768, SEGMENT_BYTES = 32 }; // about what Cairo holds

// ---- Paths

// The cubic with the same ends, tangents and midpoint. A quadratic, of weight 1, is met exactly.
// For the others the error falls with the sixth power of the length, so few halvings are needed.
static void add_conic(cairo_t *cairo, const skr_segment *conic, int halvings_left) {
  const skr_point *p = conic->p;
  const double w = conic->weight;
  const double bulge = hypot(p[0].x - 2 * p[1].x + p[2].x, p[0].y - 2 * p[1].y + p[2].y);
  if (halvings_left && bulge * (1 - w) * (1 - w) / 400 > CONIC_TOLERANCE) {
    const skr_segment halves[] = {skr_segment_part(conic, 0, 0.5), skr_segment_part(conic, 0.5, 1)};
    add_conic(cairo, &halves[0], halvings_left - 1);
    add_conic(cairo, &halves[1], halvings_left - 1);
    return;
  }
  const double k = 4 * w / (3 * (1 + w));
  cairo_curve_to(cairo, p[0].x + (p[1].x - p[0].x) * k, p[0].y + (p[1].y - p[0].y) * k,
                 p[2].x + (p[1].x - p[2].x) * k, p[2].y + (p[1].y - p[2].y) * k, p[2].x, p[2].y);
}

// PDF gives a subpath of no length no square caps, so it becomes a very short line.
static void add_dot(cairo_t *cairo, const skr_segment *dot, skr_affine transform) {
  const skr_point at = skr_map_point(transform, dot->p[0]);
  transform.e = transform.f = 0;
  const skr_point direction = skr_map_point(transform, dot->p[1]);
  const double step = SHORTEST_LINE / hypot(direction.x, direction.y);
  if (isfinite(step))
    cairo_line_to(cairo, at.x + direction.x * step, at.y + direction.y * step);
}

void skr_pdf_add_path(cairo_t *cairo, const skr_path *path, skr_affine transform, bool stroked) {
  enum { MAX_HALVINGS = 4 };
  skr_walk walk = skr_walk_path(path);
  for (skr_segment given; skr_walk_next(&walk, &given);) {
    const skr_segment step = skr_segment_map(&given, transform);
    const skr_point *p = step.p;
    if (step.verb == VERB_BEGIN)
      cairo_move_to(cairo, p[0].x, p[0].y);
    else if (step.verb == VERB_LINE)
      cairo_line_to(cairo, p[1].x, p[1].y);
    else if (step.verb == VERB_CUBIC)
      cairo_curve_to(cairo, p[1].x, p[1].y, p[2].x, p[2].y, p[3].x, p[3].y);
    else if (skr_is_segment(step.verb))
      add_conic(cairo, &step, MAX_HALVINGS);
    else if (step.verb == VERB_LOOP)
      cairo_close_path(cairo);
    else if (step.verb == VERB_DOT && stroked)
      add_dot(cairo, &given, transform);
  }
}

void skr_pdf_clip_rect(cairo_t *cairo, skr_rect rect) {
  cairo_rectangle(cairo, rect.x0, rect.y0, rect.x1 - rect.x0, rect.y1 - rect.y0);
  cairo_clip(cairo);
}

// Appends the shape's path to Cairo's. `*drawn` tells how to draw that, and has no path of its own.
static skr_status add_shape(const skr_pdf_target *target, const skr_node_info *shape,
                            skr_prepared *drawn) {
  skr_pdf *pdf = target->pdf;
  *drawn = (skr_prepared){.transform = shape->transform,
                          .stroked = shape->stroke != NULL,
                          .stroke = shape->stroke ? *shape->stroke : (skr_stroke){0}};
  const bool far = !skr_rect_contains(FIXED_POINT_RANGE, shape->box);
  const skr_shape whole = {.path = shape->path,
                           .transform = shape->transform,
                           .stroke = shape->stroke,
                           .pen = shape->transform};
  if (far)
    SKR_TRY(
        skr_prepare_shape(pdf->env, pdf->builder, &whole, target->area, &pdf->page.dashes, drawn));
  const skr_path *path = far ? drawn->path : shape->path;
  if (!path)
    return SKR_OK;
  const skr_status status =
      skr_pdf_charge(pdf, SHAPE_BYTES + (size_t)path->segment_count * SEGMENT_BYTES);
  if (status == SKR_OK)
    skr_pdf_add_path(target->cairo, path, drawn->transform, drawn->stroked);
  skr_path_release(drawn->path);
  drawn->path = NULL;
  return status;
}

skr_status skr_pdf_add_outline(const skr_pdf_target *target, const skr_node_info *fill) {
  skr_prepared drawn;
  return add_shape(target, fill, &drawn);
}

// ---- Drawing

// Readers differ on an odd list and on a negative offset, so they get neither.
static skr_status set_dashes(const skr_pdf_target *target, const skr_stroke *stroke, double scale) {
  const size_t count = stroke->dash_count << stroke->dash_count % 2;
  double *dashes = NULL;
  SKR_TRY(skr_pdf_charge(target->pdf, count * sizeof *dashes));
  if (count && !(dashes = skr_alloc(target->pdf->env, count, sizeof *dashes)))
    return skr_memory_failure(target->pdf->env);
  double period = 0;
  for (size_t i = 0; i < count; i++)
    period += dashes[i] = skr_min(stroke->dashes[i % stroke->dash_count] * scale, 1e9);
  const double offset = period > 0 ? fmod(stroke->dash_offset * scale, period) : 0;
  cairo_set_dash(target->cairo, dashes, period > 0 ? (int)count : 0,
                 offset < 0 ? offset + period : offset);
  skr_free(dashes);
  return SKR_OK;
}

// The pen's space is scaled to about the target's units, since Cairo prints six decimals.
static skr_status stroke_path(const skr_pdf_target *target, const skr_prepared *drawn) {
  static const cairo_line_cap_t caps[] = {[SKR_CAP_BUTT] = CAIRO_LINE_CAP_BUTT,
                                          [SKR_CAP_ROUND] = CAIRO_LINE_CAP_ROUND,
                                          [SKR_CAP_SQUARE] = CAIRO_LINE_CAP_SQUARE};
  static const cairo_line_join_t joins[] = {[SKR_JOIN_MITER] = CAIRO_LINE_JOIN_MITER,
                                            [SKR_JOIN_ROUND] = CAIRO_LINE_JOIN_ROUND,
                                            [SKR_JOIN_BEVEL] = CAIRO_LINE_JOIN_BEVEL};
  cairo_t *cairo = target->cairo;
  const skr_stroke *stroke = &drawn->stroke;
  const skr_affine m = drawn->transform;
  const double scale = skr_largest_scale(m);
  const skr_affine pen = {m.a / scale, m.b / scale, m.c / scale, m.d / scale, 0, 0};
  SKR_TRY(set_dashes(target, stroke, scale));
  cairo_set_line_width(cairo, stroke->width * scale);
  cairo_set_line_cap(cairo, caps[stroke->cap]);
  cairo_set_line_join(cairo, joins[stroke->join]);
  cairo_set_miter_limit(cairo, stroke->miter_limit);
  if (skr_affine_usable(pen)) {
    const cairo_matrix_t matrix = skr_cairo_matrix(pen);
    cairo_set_matrix(cairo, &matrix);
    cairo_stroke(cairo);
    cairo_identity_matrix(cairo);
  }
  cairo_new_path(cairo);
  return SKR_OK;
}

// An image or a pattern takes its opacity from a group around it.
static skr_status draw_with(const skr_pdf_target *target, const skr_node_info *shape,
                            cairo_pattern_t *source, double opacity) {
  cairo_t *cairo = target->cairo;
  skr_prepared drawn;
  if (opacity < 1)
    cairo_push_group(cairo);
  cairo_set_source(cairo, source);
  SKR_TRY(add_shape(target, shape, &drawn));
  if (drawn.stroked) {
    SKR_TRY(stroke_path(target, &drawn));
  } else {
    cairo_set_fill_rule(cairo, skr_cairo_rule(shape->rule));
    cairo_fill(cairo);
  }
  if (opacity < 1) {
    cairo_pop_group_to_source(cairo);
    cairo_paint_with_alpha(cairo, opacity);
  }
  return SKR_OK;
}

// Dashes too fine to tell apart would keep a reader busy for ever, so they become a tone.
skr_status skr_pdf_draw_shape(const skr_pdf_target *target, const skr_node_info *shape) {
  skr_node_info own = *shape;
  skr_stroke stroke;
  if (shape->stroke) {
    const double scale = target->pixels_per_unit;
    stroke = *shape->stroke;
    own.stroke = &stroke;
    own.color.a *= (float)skr_merge_fine_dashes(
        &stroke, skr_concat(skr_scaling(scale, scale), shape->transform));
  }
  cairo_pattern_t *source = NULL;
  double opacity = 1;
  SKR_TRY(skr_pdf_paint(target, &own, &source, &opacity));
  const skr_status status = source ? draw_with(target, &own, source, opacity) : SKR_OK;
  cairo_pattern_destroy(source);
  return status;
}

bool skr_pdf_can_express(const skr_pdf_target *target, const skr_node_info *shape) {
  if (shape->stroke && shape->stroke->join == SKR_JOIN_MITER_CLIP)
    return false;
  if (shape->gradient)
    return skr_pdf_can_express_gradient(target, shape);
  return !shape->image || skr_pdf_can_express_image(target, shape);
}
