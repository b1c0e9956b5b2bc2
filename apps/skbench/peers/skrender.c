// Draws a flat list with skrender: a picture of it, into a surface.
#include "flat.h"

#include <stdlib.h>

typedef struct state {
  skr_picture *picture;
  skr_surface *surface;
  skr_pixels target;
} state;

static bool open_painter(bench *b, const flat_list *list, const skr_pixels *target, void **opened) {
  state *s = *opened = calloc(1, sizeof *s);
  if (!s)
    return bench_fail(b, "skrender", skr_status_name(SKR_ERROR_MEMORY));
  s->target = *target;
  skr_status status = flat_list_record(b->context, list, &s->picture);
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
