// Draws a flat list with skrender: a picture of it, into a surface.
#include "flat.h"

#include <stdlib.h>

typedef struct state {
  skr_picture *picture;
  skr_surface *surface;
  skr_pixels target;
} state;

static skr_status record(skr_context *context, const flat_list *list, skr_picture **picture) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(context, &canvas));
  for (const flat_shape *shape = list->shapes; shape < list->shapes + list->shape_count; shape++) {
    skr_paint paint = SKR_PAINT_INIT;
    paint.color = shape->color;
    skr_canvas_set_transform(canvas, &shape->transform);
    if (shape->stroked)
      skr_canvas_stroke(canvas, list->paths[shape->path], &shape->stroke, &paint);
    else
      skr_canvas_fill(canvas, list->paths[shape->path], shape->rule, &paint);
  }
  const skr_status status = skr_canvas_finish(canvas, picture);
  skr_canvas_destroy(canvas);
  return status;
}

static bool open_painter(bench *b, const flat_list *list, const skr_pixels *target, void **opened) {
  state *s = *opened = calloc(1, sizeof *s);
  if (!s)
    return bench_fail(b, "skrender", skr_status_name(SKR_ERROR_MEMORY));
  s->target = *target;
  skr_status status = record(b->context, list, &s->picture);
  if (status == SKR_OK)
    status =
        skr_surface_create(b->context, target->width, target->height, target->format, &s->surface);
  return bench_check(b, status, "skrender");
}

static bool draw(bench *b, const flat_list *list, void *opened) {
  (void)list;
  const state *s = opened;
  return bench_check(b, skr_picture_render(b->context, s->picture, NULL, s->surface), "skrender");
}

static bool read_surface(bench *b, void *opened) {
  const state *s = opened;
  return bench_check(b, skr_surface_read(s->surface, &s->target), "skrender");
}

static void close_painter(const flat_list *list, void *opened) {
  (void)list;
  state *s = opened;
  skr_surface_destroy(s->surface);
  skr_picture_release(s->picture);
  free(s);
}

const painter skrender_painter = {"skrender", open_painter, draw, read_surface, close_painter};
