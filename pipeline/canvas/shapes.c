// Records fills, strokes and images. A path or a stroke that is used again is stored once.
#include "base/bitmap.h"
#include "canvas/canvas.h"
#include "geometry/prepare.h"
#include "stages/stages.h"

#include <string.h>

static uint32_t *path_entry(const skr_canvas *canvas, const skr_path *path) {
  size_t at = ((uintptr_t)path >> 4) * 0x9e3779b97f4a7c15ULL >> 32;
  for (;; at++) {
    uint32_t *entry = &canvas->known_paths[at & (canvas->known_room - 1)];
    if (!*entry || canvas->picture->paths.items[*entry - 1] == path)
      return entry;
  }
}

static skr_status grow_known_paths(skr_canvas *canvas) {
  uint32_t *smaller = canvas->known_paths;
  const size_t old_room = canvas->known_room, room = SKR_MAX(old_room * 4, 64);
  uint32_t *larger = skr_alloc_zeroed(canvas->env, room, sizeof *larger);
  if (!larger)
    return skr_memory_failure(canvas->env);
  canvas->known_paths = larger;
  canvas->known_room = room;
  for (size_t i = 0; i < old_room; i++)
    if (smaller[i])
      *path_entry(canvas, canvas->picture->paths.items[smaller[i] - 1]) = smaller[i];
  skr_free(smaller);
  return SKR_OK;
}

// A path remembers its place in the first picture that it joined. Only the others need a table.
static skr_status keep_path(skr_canvas *canvas, const skr_path *path, uint32_t *index) {
  skr_picture *picture = canvas->picture;
  const uint32_t place = atomic_load_explicit(&path->first_place, memory_order_relaxed);
  *index = place - 1;
  if (*index < picture->paths.count && picture->paths.items[*index] == path)
    return SKR_OK;
  uint32_t *entry = NULL;
  if (place) {
    if (canvas->known_count * 2 >= canvas->known_room)
      SKR_TRY(grow_known_paths(canvas));
    entry = path_entry(canvas, path);
    *index = *entry - 1;
    if (*entry)
      return SKR_OK;
  }
  *index = (uint32_t)picture->paths.count;
  SKR_TRY(skr_array_push(canvas->env, &picture->paths, skr_path_retain(path)));
  if (entry) {
    *entry = *index + 1;
    canvas->known_count++;
  } else {
    atomic_store_explicit(&picture->paths.items[*index]->first_place, *index + 1,
                          memory_order_relaxed);
  }
  return SKR_OK;
}

static bool same_stroke(const skr_stroke *a, const skr_stroke *b) {
  return a->width == b->width && a->miter_limit == b->miter_limit && a->cap == b->cap &&
         a->join == b->join && a->dash_count == b->dash_count && a->dash_offset == b->dash_offset &&
         (!a->dash_count || memcmp(a->dashes, b->dashes, a->dash_count * sizeof(double)) == 0);
}

static skr_status keep_stroke(skr_canvas *canvas, const skr_stroke *stroke, uint32_t *number) {
  skr_picture *picture = canvas->picture;
  uint64_t bits = 0;
  memcpy(&bits, &stroke->width, sizeof bits);
  const uint64_t hash = (bits + stroke->cap + stroke->join * 3ULL) * 0x9e3779b97f4a7c15ULL;
  uint32_t *recent = &canvas->recent_strokes[(hash >> 58) % SKR_RECENT_STROKES];
  if (!*recent || !same_stroke(&picture->strokes.items[*recent - 1].given, stroke)) {
    skr_stroke copy = *stroke;
    copy.non_scaling = false;
    copy.dashes = NULL;
    if (stroke->dash_count) {
      const size_t size = stroke->dash_count * sizeof(double);
      void *dashes = skr_arena_alloc(canvas->env, &picture->arena, size);
      if (!dashes)
        return skr_memory_failure(canvas->env);
      copy.dashes = memcpy(dashes, stroke->dashes, size);
    }
    SKR_TRY(skr_array_push(canvas->env, &picture->strokes, (skr_recorded_stroke){copy, 0, 0}));
    *recent = (uint32_t)picture->strokes.count;
  }
  *number = *recent;
  return SKR_OK;
}

// Replaces a dashed stroke by one for this path alone, if the kernel can dash it.
static skr_status keep_dash_table(skr_canvas *canvas, const skr_path *path, uint32_t *number) {
  skr_picture *picture = canvas->picture;
  skr_recorded_stroke own = picture->strokes.items[*number - 1];
  own.dash_table = (uint32_t)picture->dash_tables.count + 1;
  SKR_TRY(skr_add_dash_table(canvas->env, &picture->dash_tables, path, &own.given, &own.dashes));
  if (picture->dash_tables.count < own.dash_table)
    return SKR_OK;
  *number = (uint32_t)picture->strokes.count + 1;
  return skr_array_push(canvas->env, &picture->strokes, own);
}

static skr_status import_paint(skr_canvas *canvas, const skr_paint *given, skr_paint *paint) {
  *paint = given ? *given : (skr_paint)SKR_PAINT_INIT;
  if (paint->shader > canvas->picture->shaders.count)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "%u is no shader of this canvas",
                    paint->shader);
  return SKR_OK;
}

// `stroke` is NULL for a fill.
static skr_status add_shape(skr_canvas *canvas, const skr_path *path, skr_affine transform,
                            const skr_stroke *stroke, uint16_t flags, const skr_paint *paint) {
  const double reach = stroke ? skr_stroke_reach(stroke) : 0;
  const skr_point origin = path->origin;
  const skr_rect local = {path->bounds.x0 - origin.x - reach, path->bounds.y0 - origin.y - reach,
                          path->bounds.x1 - origin.x + reach, path->bounds.y1 - origin.y + reach};
  const layer_color color = skr_layer_color(paint->color);
  if (!path->page_count || skr_rect_empty(local) || !color.a || !skr_affine_usable(transform))
    return SKR_OK;
  const skr_point at = skr_map_point(transform, origin);
  transform.e = transform.f = 0;
  const skr_rect around = skr_map_rect(transform, local);
  transform.e = at.x;
  transform.f = at.y;

  uint32_t path_index = 0, stroke_number = 0;
  skr_node *node = NULL;
  SKR_TRY(keep_path(canvas, path, &path_index));
  const bool fits_float =
      !path->beyond_float && (!stroke || (stroke->width > 1e-9 && stroke->width < 1e12));
  const bool dashed = stroke && stroke->dash_count;
  if (stroke)
    SKR_TRY(keep_stroke(canvas, stroke, &stroke_number));
  if (dashed && fits_float)
    SKR_TRY(keep_dash_table(canvas, path, &stroke_number));
  SKR_TRY(skr_canvas_add_node(
      canvas, SKR_NODE_SHAPE, transform,
      (skr_rect){around.x0 + at.x, around.y0 + at.y, around.x1 + at.x, around.y1 + at.y}, &node));
  node->flags = flags | (paint->hinted ? SKR_NODE_HINTED : 0) |
                (paint->crisp ? SKR_NODE_CRISP : 0) |
                (fits_float && !dashed ? 0 : SKR_NODE_PREPARED);
  node->shape.path = path_index;
  node->shape.stroke = stroke_number;
  node->shape.shader = paint->shader;
  node->shape.reach =
      (float)skr_min(skr_max(-around.x0, around.x1) + skr_max(-around.y0, around.y1), 1e38);
  node->shape.color = color;
  canvas->picture->crisp |= paint->crisp;
  canvas->picture->segments += path->segment_count;
  canvas->picture->colored |= !paint->shader && (color.r != color.g || color.g != color.b);
  return SKR_OK;
}

static skr_status fill(skr_canvas *canvas, const skr_path *path, skr_fill_rule rule,
                       const skr_paint *given) {
  skr_paint paint;
  SKR_TRY(import_paint(canvas, given, &paint));
  if (!path || (unsigned)rule > SKR_FILL_EVEN_ODD)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "a fill needs a path and a known rule");
  const uint16_t flags =
      (rule == SKR_FILL_EVEN_ODD ? SKR_NODE_EVEN_ODD : 0) | (path->is_rect ? SKR_NODE_RECT : 0);
  return add_shape(canvas, path, canvas->transform, NULL, flags, &paint);
}

skr_status skr_canvas_fill(skr_canvas *canvas, const skr_path *path, skr_fill_rule rule,
                           const skr_paint *paint) {
  return SKR_RECORD(canvas, fill(canvas, path, rule, paint));
}

skr_status skr_canvas_rect_path(skr_canvas *canvas, skr_rect rect, skr_path **path) {
  if (!(rect.x0 >= rect.x1 || rect.y0 >= rect.y1))
    skr_path_builder_rect(canvas->builder, rect, 0, 0);
  return skr_path_builder_finish(canvas->builder, path);
}

skr_status skr_canvas_fill_rect(skr_canvas *canvas, skr_rect rect, const skr_paint *paint) {
  skr_path *path = NULL;
  SKR_TRY(SKR_RECORD(canvas, skr_canvas_rect_path(canvas, rect, &path)));
  const skr_status status = skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, paint);
  skr_path_release(path);
  return status;
}

// The path moves to the picture's units, where the stroke is an ordinary one.
static skr_status stroke_unscaled(skr_canvas *canvas, const skr_path *path,
                                  const skr_stroke *stroke, skr_paint *paint) {
  const skr_rect box = skr_map_rect(canvas->transform, path->bounds);
  if (!skr_affine_usable(canvas->transform) || !isfinite(box.x0 + box.y0 + box.x1 + box.y1))
    return SKR_OK;
  if (paint->shader)
    SKR_TRY(skr_canvas_move_shader(canvas, &canvas->transform, &paint->shader));
  skr_path *moved = NULL;
  skr_path_builder_append(canvas->builder, path, &canvas->transform);
  SKR_TRY(skr_path_builder_finish(canvas->builder, &moved));
  const skr_status status = add_shape(canvas, moved, SKR_IDENTITY, stroke, 0, paint);
  skr_path_release(moved);
  return status;
}

static skr_status stroke_path(skr_canvas *canvas, const skr_path *path, const skr_stroke *given,
                              const skr_paint *given_paint) {
  skr_paint paint;
  skr_stroke stroke;
  SKR_TRY(import_paint(canvas, given_paint, &paint));
  SKR_TRY(skr_import_stroke(canvas->env, given, &stroke));
  if (!path)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "a stroke needs a path");
  if (stroke.width == 0)
    return SKR_OK;
  path = path->stroked ? path->stroked : path;
  return stroke.non_scaling ? stroke_unscaled(canvas, path, &stroke, &paint)
                            : add_shape(canvas, path, canvas->transform, &stroke, 0, &paint);
}

skr_status skr_canvas_stroke(skr_canvas *canvas, const skr_path *path, const skr_stroke *stroke,
                             const skr_paint *paint) {
  return SKR_RECORD(canvas, stroke_path(canvas, path, stroke, paint));
}

skr_status skr_canvas_draw_image(skr_canvas *canvas, const skr_image *image, skr_rect rect,
                                 skr_sampling sampling) {
  const skr_affine placed = {.a = (rect.x1 - rect.x0) / (image ? image->width : 1),
                             .d = (rect.y1 - rect.y0) / (image ? image->height : 1),
                             .e = rect.x0,
                             .f = rect.y0};
  skr_paint paint = SKR_PAINT_INIT;
  SKR_TRY(skr_canvas_image_shader(canvas, image, &placed, sampling, SKR_SPREAD_PAD, &paint.shader));
  return skr_canvas_fill_rect(canvas, rect, &paint);
}
