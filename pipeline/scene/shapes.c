// Records fills, strokes and images. A path, a stroke or an outline that is used again is stored
// once.
#include "base/bitmap.h"
#include "geometry/prepare.h"
#include "scene/canvas.h"

#include <float.h>
#include <string.h>

// A path remembers its index in the first picture that it joined, which spares most paths a search.
// Only the others go into the table. A canvas on another thread may get to the path first.
static skr_status keep_path(skr_canvas *canvas, const skr_path *path, uint32_t *index) {
  skr_picture *picture = canvas->picture;
  unsigned first_number = atomic_load_explicit(&path->first_place, memory_order_relaxed);
  *index = first_number - 1;
  if (*index < picture->paths.count && picture->paths.items[*index] == path)
    return SKR_OK;
  *index = skr_table_get_number(&canvas->known_paths, SKR_KEY_OF(path->pages)) - 1;
  if (*index < picture->paths.count)
    return SKR_OK;
  *index = (uint32_t)picture->paths.count;
  SKR_TRY(skr_array_push(canvas->env, &canvas->last_outlines, 0));
  SKR_TRY(skr_array_push(canvas->env, &picture->paths, skr_path_retain(path)));
  if (!first_number && atomic_compare_exchange_strong(&picture->paths.items[*index]->first_place,
                                                      &first_number, *index + 1))
    return SKR_OK;
  return skr_table_add_number(canvas->env, &canvas->known_paths, SKR_KEY_OF(path->pages),
                              *index + 1);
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
  if (!*recent || !same_stroke(&picture->strokes.items[*recent - 1], stroke)) {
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
    SKR_TRY(skr_array_push(canvas->env, &picture->strokes, copy));
    *recent = (uint32_t)picture->strokes.count;
  }
  *number = *recent;
  return SKR_OK;
}

// Finds an outline with the path, the stroke and the flags of `wanted`, and the linear part of
// `transform`, or adds it. A path's last few outlines are searched, which is enough for a glyph in
// several sizes.
static skr_status keep_outline(skr_canvas *canvas, skr_scene_outline wanted, skr_affine transform,
                               uint32_t *index) {
  enum { SEARCHED = 12 };
  skr_picture *picture = canvas->picture;
  uint32_t *last = &canvas->last_outlines.items[wanted.path];
  for (uint32_t number = *last, tried = 0; number && tried < SEARCHED; tried++) {
    const skr_scene_outline *outline = &picture->outlines.items[number - 1];
    if (outline->stroke_number == wanted.stroke_number && outline->flags == wanted.flags &&
        outline->stamp_size == wanted.stamp_size &&
        skr_has_linear(transform, picture->linears.items[outline->linear])) {
      *index = number - 1;
      return SKR_OK;
    }
    number = outline->previous_number;
  }
  wanted.previous_number = *last;
  SKR_TRY(skr_canvas_add_linear(canvas, transform, &wanted.linear));
  *index = (uint32_t)picture->outlines.count;
  SKR_TRY(skr_array_push(canvas->env, &picture->outlines, wanted));
  *last = *index + 1;
  return SKR_OK;
}

static skr_status import_paint(skr_canvas *canvas, const skr_paint *given, skr_paint *paint) {
  *paint = given ? *given : (skr_paint)SKR_PAINT_INIT;
  if (paint->shader > canvas->picture->shaders.count)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "%u is no shader of this canvas",
                    paint->shader);
  return SKR_OK;
}

static uint32_t outline_flags(const skr_path *path, const skr_stroke *stroke,
                              const skr_paint *paint) {
  // The kernel squares a stroke's width, and divides by it.
  const bool extreme =
      path->beyond_float || (stroke && !(stroke->width > 1e-9 && stroke->width < 1e12));
  return (paint->hinted ? SKR_OUTLINE_HINTED : 0) | (paint->crisp ? SKR_OUTLINE_CRISP : 0) |
         (!stroke && path->is_rect ? SKR_OUTLINE_RECT : 0) |
         (!stroke && path->is_convex ? SKR_OUTLINE_CONVEX : 0) |
         (stroke && stroke->dash_count ? SKR_OUTLINE_DASHED : 0) |
         (extreme ? SKR_OUTLINE_EXTREME : 0);
}

// A length must not round to 0, since a view can make it large.
static float length_in_float(double length) {
  return (float)skr_max(skr_min(length, 1e38), FLT_MIN);
}

// A stamp is a shape that is defined around its own origin and then moved into place, as glyphs,
// markers and symbols are. Those are the shapes that repeat, and small ones share a raster. That
// changes a pixel by rounding, so it must follow from the shape alone and not from a count of its
// copies: an edit would then change shapes that it has not touched.
//
// `box` is measured from the origin of user space. The size is its longer side, or half its reach.
static float stamp_size(skr_rect box) {
  const double reach = skr_max(skr_max(-box.x0, box.x1), skr_max(-box.y0, box.y1));
  return length_in_float(skr_max(skr_max(box.x1 - box.x0, box.y1 - box.y0), reach / 2));
}

// `stroke` is NULL for a fill.
static skr_status add_shape(skr_canvas *canvas, const skr_path *path, skr_affine transform,
                            const skr_stroke *stroke, skr_fill_rule rule, const skr_paint *paint) {
  const double reach = stroke ? skr_stroke_reach(stroke) : 0;
  const skr_point origin = path->origin;
  const skr_rect local = {path->bounds.x0 - origin.x - reach, path->bounds.y0 - origin.y - reach,
                          path->bounds.x1 - origin.x + reach, path->bounds.y1 - origin.y + reach};
  const skr_color16 color = skr_to_color16(paint->color);
  if (!path->page_count || skr_rect_empty(local) || !color.a || !skr_affine_usable(transform))
    return SKR_OK;
  const skr_point at = skr_map_point(transform, origin);
  const bool is_moved = transform.e != 0 || transform.f != 0 || canvas->open_fragments;
  transform.e = transform.f = 0;
  const skr_rect around = skr_map_rect(transform, local); // the box, from `at`

  skr_scene_outline outline = {
      .flags = outline_flags(path, stroke, paint) |
               (rule == SKR_FILL_EVEN_ODD ? SKR_OUTLINE_EVEN_ODD : 0),
      .reach = length_in_float(skr_max(-around.x0, around.x1) + skr_max(-around.y0, around.y1)),
      .stamp_size =
          is_moved ? stamp_size(skr_map_rect(transform, skr_rect_grow(path->bounds, reach, reach)))
                   : INFINITY};
  uint32_t index = 0;
  skr_scene_node *node = NULL;
  SKR_TRY(keep_path(canvas, path, &outline.path));
  if (stroke)
    SKR_TRY(keep_stroke(canvas, stroke, &outline.stroke_number));
  SKR_TRY(keep_outline(canvas, outline, transform, &index));
  SKR_TRY(skr_canvas_add_node(
      canvas, SKR_NODE_SHAPE,
      (skr_rect){around.x0 + at.x, around.y0 + at.y, around.x1 + at.x, around.y1 + at.y}, &node));
  node->x = at.x;
  node->y = at.y;
  node->shape.outline = index;
  node->shape.shader_number = paint->shader;
  node->shape.color = color;
  canvas->picture->crisp |= paint->crisp;
  canvas->picture->segment_count += path->segment_count;
  canvas->picture->colored |= !paint->shader && (color.r != color.g || color.g != color.b);
  return SKR_OK;
}

static skr_status fill(skr_canvas *canvas, const skr_path *path, skr_fill_rule rule,
                       const skr_paint *given) {
  skr_paint paint;
  SKR_TRY(import_paint(canvas, given, &paint));
  if (!path || (unsigned)rule > SKR_FILL_EVEN_ODD)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "a fill needs a path and a known rule");
  return add_shape(canvas, path, canvas->transform, NULL, rule, &paint);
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
  const skr_status status = add_shape(canvas, moved, SKR_IDENTITY, stroke, SKR_FILL_NONZERO, paint);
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
  return stroke.non_scaling
             ? stroke_unscaled(canvas, path, &stroke, &paint)
             : add_shape(canvas, path, canvas->transform, &stroke, SKR_FILL_NONZERO, &paint);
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
  const size_t index = canvas->picture->nodes.count;
  SKR_TRY(skr_canvas_fill_rect(canvas, rect, &paint));
  if (index < canvas->picture->nodes.count)
    canvas->picture->nodes.items[index].kind = SKR_NODE_IMAGE;
  return SKR_OK;
}
