// Draws a flat list with Blend2D, on as many threads as skrender has. Its context lasts from frame
// to frame, and is told only of the state that changes.
#include "flat.h"

#include <blend2d/blend2d.h>
#include <stdlib.h>
#include <string.h>

typedef struct state {
  BLImageCore image;
  BLContextCore context;
  BLPathCore paths[];
} state;

static bool check(bench *b, BLResult result) {
  return result == BL_SUCCESS || bench_fail(b, "Blend2D", "a call failed");
}

static BLResult convert_path(const skr_path *path, BLPathCore *converted) {
  BLResult result = bl_path_init(converted);
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); flat_walk_next(&walk, &step);) {
    const skr_point *p = step.p;
    if (step.verb == VERB_BEGIN)
      result |= bl_path_move_to(converted, p[1].x, p[1].y);
    else if (step.verb == VERB_LINE)
      result |= bl_path_line_to(converted, p[1].x, p[1].y);
    else if (step.verb == VERB_QUAD)
      result |= bl_path_quad_to(converted, p[1].x, p[1].y, p[2].x, p[2].y);
    else if (step.verb == VERB_CUBIC)
      result |= bl_path_cubic_to(converted, p[1].x, p[1].y, p[2].x, p[2].y, p[3].x, p[3].y);
    else if (step.verb == VERB_LOOP)
      result |= bl_path_close(converted);
  }
  return result;
}

static bool open_painter(bench *b, const flat_list *list, const skr_pixels *target, void **opened) {
  state *s = *opened = malloc(sizeof *s + list->path_count * sizeof *s->paths);
  if (!s)
    return bench_fail(b, "Blend2D", skr_status_name(SKR_ERROR_MEMORY));
  const BLContextCreateInfo info = {.thread_count = skr_context_threads(b->context)};
  BLResult result = bl_image_init_as_from_data(
      &s->image, (int)target->width, (int)target->height, BL_FORMAT_PRGB32, target->data,
      (intptr_t)target->stride, BL_DATA_ACCESS_RW, NULL, NULL);
  result |= bl_context_init_as(&s->context, &s->image, &info);
  for (size_t i = 0; i < list->path_count; i++)
    result |= convert_path(list->paths[i], &s->paths[i]);
  return check(b, result);
}

static uint32_t pack_color(skr_color c) {
  return (uint32_t)lrintf(c.a * 255) << 24 | (uint32_t)lrintf(c.r * 255) << 16 |
         (uint32_t)lrintf(c.g * 255) << 8 | (uint32_t)lrintf(c.b * 255);
}

static void set_stroke(BLContextCore *context, const skr_stroke *stroke, skr_stroke *current) {
  static const BLStrokeCap caps[] = {BL_STROKE_CAP_BUTT, BL_STROKE_CAP_ROUND, BL_STROKE_CAP_SQUARE};
  static const BLStrokeJoin joins[] = {BL_STROKE_JOIN_MITER_BEVEL, BL_STROKE_JOIN_ROUND,
                                       BL_STROKE_JOIN_BEVEL, BL_STROKE_JOIN_MITER_CLIP};
  if (stroke->width == current->width && stroke->miter_limit == current->miter_limit &&
      stroke->cap == current->cap && stroke->join == current->join)
    return;
  bl_context_set_stroke_width(context, stroke->width);
  bl_context_set_stroke_miter_limit(context, stroke->miter_limit);
  bl_context_set_stroke_caps(context, caps[stroke->cap]);
  bl_context_set_stroke_join(context, joins[stroke->join]);
  *current = *stroke;
}

static bool draw(bench *b, const flat_list *list, void *opened) {
  static const BLPoint origin = {0, 0};
  state *s = opened;
  BLResult result = bl_context_clear_all(&s->context);
  skr_stroke stroke = {.width = -1};
  for (const flat_shape *shape = list->shapes; shape < list->shapes + list->shape_count; shape++) {
    const BLPathCore *path = &s->paths[shape->path];
    if (shape == list->shapes || !skr_same_affine(shape->transform, shape[-1].transform))
      bl_context_apply_transform_op(&s->context, BL_TRANSFORM_OP_ASSIGN, &shape->transform);
    if (shape == list->shapes || shape->rule != shape[-1].rule)
      bl_context_set_fill_rule(&s->context, shape->rule == SKR_FILL_NONZERO
                                                ? BL_FILL_RULE_NON_ZERO
                                                : BL_FILL_RULE_EVEN_ODD);
    if (shape->stroked) {
      set_stroke(&s->context, &shape->stroke, &stroke);
      result |=
          bl_context_stroke_path_d_rgba32(&s->context, &origin, path, pack_color(shape->color));
    } else {
      result |= bl_context_fill_path_d_rgba32(&s->context, &origin, path, pack_color(shape->color));
    }
  }
  return check(b, result | bl_context_flush(&s->context, BL_CONTEXT_FLUSH_SYNC));
}

static void close_painter(const flat_list *list, void *opened) {
  state *s = opened;
  bl_context_destroy(&s->context);
  bl_image_destroy(&s->image);
  for (size_t i = 0; i < list->path_count; i++)
    bl_path_destroy(&s->paths[i]);
  free(s);
}

const painter blend2d_painter = {"Blend2D", open_painter, draw, NULL, close_painter};
