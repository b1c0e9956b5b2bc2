// Records gradients, images and patterns.
#include "scene/canvas.h"

static skr_status add_shader(skr_canvas *canvas, skr_scene_shader recorded, skr_shader *shader) {
  if ((unsigned)recorded.spread > SKR_SPREAD_REFLECT ||
      (unsigned)recorded.sampling > SKR_SAMPLING_BICUBIC)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "the spread or the sampling is unknown");
  SKR_TRY(skr_array_push(canvas->env, &canvas->picture->shaders, recorded));
  if (recorded.image)
    skr_image_retain(recorded.image);
  *shader = (skr_shader)canvas->picture->shaders.count;
  return SKR_OK;
}

static skr_status move_shader(skr_canvas *canvas, skr_affine transform, skr_shader *shader) {
  if (*shader - 1 >= canvas->picture->shaders.count)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "%u is no shader of this canvas", *shader);
  skr_scene_shader moved = canvas->picture->shaders.items[*shader - 1];
  moved.transform = skr_concat(transform, moved.transform);
  moved.opaque &= skr_affine_usable(moved.transform);
  return add_shader(canvas, moved, shader);
}

skr_status skr_canvas_move_shader(skr_canvas *canvas, const skr_affine *transform,
                                  skr_shader *shader) {
  return SKR_RECORD(canvas, move_shader(canvas, *transform, shader));
}

// Whether the gradient has an extent for its colours to be spread over.
static bool has_length(const skr_gradient *gradient) {
  const double distance =
      hypot(gradient->end.x - gradient->start.x, gradient->end.y - gradient->start.y);
  if (gradient->kind == SKR_GRADIENT_LINEAR)
    return distance > 0;
  if (gradient->kind == SKR_GRADIENT_SWEEP)
    return gradient->end_degrees != gradient->start_degrees;
  const double size = skr_max(skr_max(gradient->start_radius, gradient->end_radius), distance);
  return isfinite(size) && (distance > size * SKR_CONCENTRIC ||
                            fabs(gradient->end_radius - gradient->start_radius) > size * 1e-9);
}

// Copies the stops, in order and in range. Returns whether all are opaque.
static bool copy_stops(skr_picture *picture, const skr_gradient *gradient, skr_stop *stops) {
  bool opaque = true;
  for (size_t i = 0; i < gradient->stop_count; i++) {
    const skr_color c = gradient->stops[i].color;
    stops[i] =
        (skr_stop){.offset = skr_clamp(gradient->stops[i].offset, i ? stops[i - 1].offset : 0, 1),
                   .color = {(float)skr_clamp(c.r, 0, 1), (float)skr_clamp(c.g, 0, 1),
                             (float)skr_clamp(c.b, 0, 1), (float)skr_clamp(c.a, 0, 1)}};
    opaque &= c.a >= 1;
    picture->colored |= c.r != c.g || c.g != c.b;
  }
  return opaque;
}

static skr_status add_gradient(skr_canvas *canvas, const skr_gradient *given, skr_shader *shader) {
  if (!given || !given->stops || given->stop_count - 1 >= 1U << 24 ||
      (unsigned)given->kind > SKR_GRADIENT_SWEEP)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT,
                    "a gradient needs a known kind, and from 1 to 2^24 stops");
  skr_gradient own = *given;
  own.start_radius = skr_max(own.start_radius, 0);
  own.end_radius = skr_max(own.end_radius, 0);
  if (!has_length(&own)) {
    own = (skr_gradient)SKR_GRADIENT_INIT;
    own.end.x = 1;
    own.stops = given->stops + given->stop_count - 1;
    own.stop_count = 1;
  }
  skr_gradient *copy = skr_arena_alloc(canvas->env, &canvas->picture->arena,
                                       sizeof own + own.stop_count * sizeof(skr_stop));
  if (!copy)
    return skr_memory_failure(canvas->env);
  skr_stop *stops = (skr_stop *)(copy + 1);
  const bool opaque_stops = copy_stops(canvas->picture, &own, stops);
  own.stops = stops;
  *copy = own;
  // Outside the cone between two circles there is no colour.
  const bool covers_plane =
      own.kind != SKR_GRADIENT_RADIAL || (own.start.x == own.end.x && own.start.y == own.end.y);
  const skr_scene_shader made = {.gradient = copy,
                                 .original = (uint32_t)canvas->picture->shaders.count,
                                 .transform = own.transform,
                                 .spread = given->spread,
                                 .opaque = opaque_stops && covers_plane &&
                                           skr_affine_usable(own.transform)};
  return add_shader(canvas, made, shader);
}

skr_status skr_canvas_gradient(skr_canvas *canvas, const skr_gradient *gradient,
                               skr_shader *shader) {
  *shader = 0;
  return SKR_RECORD(canvas, add_gradient(canvas, gradient, shader));
}

skr_status skr_canvas_image_shader(skr_canvas *canvas, const skr_image *image,
                                   const skr_affine *transform, skr_sampling sampling,
                                   skr_spread spread, skr_shader *shader) {
  *shader = 0;
  if (!image)
    return SKR_RECORD(canvas, skr_fail(canvas->env, SKR_ERROR_ARGUMENT, "the image is NULL"));
  SKR_TRY(canvas->status); // it may have no picture
  const skr_scene_shader made = {.original = (uint32_t)canvas->picture->shaders.count,
                                 .spread = spread,
                                 .transform = transform ? *transform : SKR_IDENTITY,
                                 .image = (skr_image *)image,
                                 .sampling = sampling};
  SKR_TRY(SKR_RECORD(canvas, add_shader(canvas, made, shader)));
  canvas->picture->colored = true;
  return SKR_OK;
}

skr_status skr_canvas_pattern(skr_canvas *canvas, skr_fragment fragment, skr_rect tile,
                              const skr_affine *transform, skr_shader *shader) {
  *shader = 0;
  SKR_TRY(SKR_RECORD(canvas, skr_check_fragment(canvas->env, canvas->picture, fragment)));
  const skr_scene_shader made = {.original = (uint32_t)canvas->picture->shaders.count,
                                 .spread = SKR_SPREAD_REPEAT,
                                 .transform = transform ? *transform : SKR_IDENTITY,
                                 .fragment = fragment,
                                 .tile = tile};
  return SKR_RECORD(canvas, add_shader(canvas, made, shader));
}
