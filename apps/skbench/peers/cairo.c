// Draws a flat list with Cairo's image back end, which has one thread.
#include "flat.h"

#include <cairo.h>
#include <stdlib.h>

typedef struct state {
  cairo_surface_t *surface;
  cairo_path_t paths[];
} state;

// Cairo's own calls would round the points to a 256th of the path's units, so this writes its data.
static bool convert_path(const skr_path *path, cairo_path_t *converted) {
  // A segment takes at most 4 items, and its subpath's start and end take 3.
  cairo_path_data_t *data = converted->data = calloc(path->segment_count + 1, 7 * sizeof *data);
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); data && flat_walk_next(&walk, &step);) {
    skr_point *p = step.p;
    if (step.verb == VERB_QUAD)
      step = (skr_segment){VERB_CUBIC,
                           3,
                           {p[0], skr_mix(p[0], p[1], 2.0 / 3), skr_mix(p[2], p[1], 2.0 / 3), p[2]},
                           1};
    static const cairo_path_data_type_t types[] = {[VERB_BEGIN] = CAIRO_PATH_MOVE_TO,
                                                   [VERB_LINE] = CAIRO_PATH_LINE_TO,
                                                   [VERB_CUBIC] = CAIRO_PATH_CURVE_TO,
                                                   [VERB_LOOP] = CAIRO_PATH_CLOSE_PATH};
    if (step.verb == VERB_END)
      continue;
    const int points = step.verb == VERB_LOOP ? 0 : step.last;
    *data++ = (cairo_path_data_t){.header = {types[step.verb], 1 + points}};
    for (int i = 1; i <= points; i++)
      *data++ = (cairo_path_data_t){.point = {p[i].x, p[i].y}};
    converted->num_data += 1 + points;
  }
  return data != NULL;
}

static bool open_painter(bench *b, const flat_list *list, const skr_pixels *target, void **opened) {
  state *s = *opened = calloc(1, sizeof *s + list->path_count * sizeof *s->paths);
  bool converted = s != NULL;
  for (size_t i = 0; i < list->path_count && converted; i++)
    converted = convert_path(list->paths[i], &s->paths[i]);
  if (!converted)
    return bench_fail(b, "Cairo", skr_status_name(SKR_ERROR_MEMORY));
  s->surface =
      cairo_image_surface_create_for_data(target->data, CAIRO_FORMAT_ARGB32, (int)target->width,
                                          (int)target->height, (int)target->stride);
  return true;
}

static void draw_shape(cairo_t *cairo, const cairo_path_t *path, const flat_shape *shape) {
  static const cairo_line_cap_t caps[] = {CAIRO_LINE_CAP_BUTT, CAIRO_LINE_CAP_ROUND,
                                          CAIRO_LINE_CAP_SQUARE};
  static const cairo_line_join_t joins[] = {CAIRO_LINE_JOIN_MITER, CAIRO_LINE_JOIN_ROUND,
                                            CAIRO_LINE_JOIN_BEVEL, CAIRO_LINE_JOIN_MITER};
  const skr_affine m = shape->transform;
  cairo_set_matrix(cairo, &(cairo_matrix_t){m.a, m.b, m.c, m.d, m.e, m.f});
  cairo_set_source_rgba(cairo, shape->color.r, shape->color.g, shape->color.b, shape->color.a);
  cairo_append_path(cairo, path);
  if (shape->stroked) {
    cairo_set_line_width(cairo, shape->stroke.width);
    cairo_set_miter_limit(cairo, shape->stroke.miter_limit);
    cairo_set_line_cap(cairo, caps[shape->stroke.cap]);
    cairo_set_line_join(cairo, joins[shape->stroke.join]);
    cairo_stroke(cairo);
  } else {
    cairo_set_fill_rule(cairo, shape->rule == SKR_FILL_NONZERO ? CAIRO_FILL_RULE_WINDING
                                                               : CAIRO_FILL_RULE_EVEN_ODD);
    cairo_fill(cairo);
  }
}

static bool draw(bench *b, const flat_list *list, void *opened) {
  const state *s = opened;
  cairo_t *cairo = cairo_create(s->surface);
  cairo_set_operator(cairo, CAIRO_OPERATOR_CLEAR);
  cairo_paint(cairo);
  cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
  for (size_t i = 0; i < list->shape_count; i++)
    draw_shape(cairo, &s->paths[list->shapes[i].path], &list->shapes[i]);
  const cairo_status_t status = cairo_status(cairo);
  cairo_destroy(cairo);
  cairo_surface_flush(s->surface);
  return status == CAIRO_STATUS_SUCCESS || bench_fail(b, "Cairo", cairo_status_to_string(status));
}

static void close_painter(const flat_list *list, void *opened) {
  state *s = opened;
  cairo_surface_destroy(s->surface);
  for (size_t i = 0; i < list->path_count; i++)
    free(s->paths[i].data);
  free(s);
}

const painter cairo_painter = {"Cairo", open_painter, draw, NULL, close_painter};
