// Records gradients, images and patterns, in the spaces that the render kernel wants them in.
#include "canvas/canvas.h"

static skr_status add_shader(skr_canvas *canvas, skr_recorded_shader recorded, skr_shader *shader) {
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
  skr_recorded_shader moved = canvas->picture->shaders.items[*shader - 1];
  moved.transform = skr_concat(transform, moved.transform);
  moved.opaque &= skr_affine_usable(moved.transform);
  return add_shader(canvas, moved, shader);
}

skr_status skr_canvas_move_shader(skr_canvas *canvas, const skr_affine *transform,
                                  skr_shader *shader) {
  return SKR_RECORD(canvas, move_shader(canvas, *transform, shader));
}

// Sets the shader's kind and the transform from its own space. False if the gradient has no length.
static bool place_gradient(const skr_gradient *gradient, skr_recorded_shader *shader) {
  const skr_point start = gradient->start;
  const double dx = gradient->end.x - start.x, dy = gradient->end.y - start.y;
  const double length = hypot(dx, dy);
  if (gradient->kind == SKR_GRADIENT_LINEAR) {
    shader->kind = SHADER_LINEAR;
    shader->transform = (skr_affine){dx, dy, -dy, dx, start.x, start.y};
    return length > 0;
  }
  if (gradient->kind == SKR_GRADIENT_SWEEP) {
    const double turns = (gradient->end_degrees - gradient->start_degrees) / 360;
    shader->kind = SHADER_SWEEP;
    shader->transform = skr_translation(start.x, start.y);
    shader->gradient.shift = (float)skr_clamp(gradient->start_degrees / 360, -1e6, 1e6);
    shader->gradient.growth = (float)skr_clamp(1 / turns, -1e9, 1e9);
    return turns != 0;
  }
  const double from = skr_max(gradient->start_radius, 0), to = skr_max(gradient->end_radius, 0);
  const double unit = skr_max(skr_max(from, to), length);
  if (!(unit > 0) || !isfinite(unit))
    return false;
  const double x = length > 0 ? dx / length * unit : unit, y = length > 0 ? dy / length * unit : 0;
  shader->kind = SHADER_RADIAL;
  shader->transform = (skr_affine){x, y, -y, x, start.x, start.y};
  shader->gradient.shift = length > unit * 1e-6 ? (float)(length / unit) : 0;
  shader->gradient.radius = (float)(from / unit);
  shader->gradient.growth = (float)((to - from) / unit);
  return shader->gradient.shift != 0 || fabsf(shader->gradient.growth) > 1e-9f;
}

static float stop_channel(const skr_gradient *gradient, float value, float alpha) {
  double channel = skr_clamp(value, 0, 1);
  if (gradient->linear_light)
    channel = channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4);
  return (float)channel * (gradient->premultiplied ? alpha : 1);
}

static void convert_stops(skr_picture *picture, const skr_gradient *gradient, gradient_stop *stops,
                          skr_recorded_shader *shader) {
  for (size_t i = 0; i < gradient->stop_count; i++) {
    const skr_color color = gradient->stops[i].color;
    const float before = i ? stops[i - 1].offset : 0, alpha = (float)skr_clamp(color.a, 0, 1);
    stops[i] = (gradient_stop){(float)skr_clamp(gradient->stops[i].offset, before, 1),
                               0,
                               stop_channel(gradient, color.r, alpha),
                               stop_channel(gradient, color.g, alpha),
                               stop_channel(gradient, color.b, alpha),
                               alpha};
    if (i > 0)
      stops[i - 1].steepness = (float)(1 / skr_max(stops[i].offset - before, 1e-20));
    shader->opaque &= alpha == 1;
    picture->colored |= color.r != color.g || color.g != color.b;
  }
}

static skr_status add_gradient(skr_canvas *canvas, const skr_gradient *given, skr_shader *shader) {
  skr_gradient gradient = given ? *given : (skr_gradient)SKR_GRADIENT_INIT;
  if (!gradient.stops || gradient.stop_count - 1 >= 1U << 24 ||
      (unsigned)gradient.kind > SKR_GRADIENT_SWEEP)
    return skr_fail(canvas->env, SKR_ERROR_ARGUMENT,
                    "a gradient needs a known kind, and from 1 to 2^24 stops");
  skr_recorded_shader made = {.spread = gradient.spread};
  if (place_gradient(&gradient, &made)) {
    made.transform = skr_concat(gradient.transform, made.transform);
  } else {
    made = (skr_recorded_shader){.kind = SHADER_LINEAR, .transform = SKR_IDENTITY};
    gradient.stops += gradient.stop_count - 1;
    gradient.stop_count = 1;
  }
  // Outside a cone there is no colour.
  made.opaque =
      skr_affine_usable(made.transform) && (made.kind != SHADER_RADIAL || made.gradient.shift == 0);
  gradient_stop *stops =
      skr_arena_alloc(canvas->env, &canvas->picture->arena, gradient.stop_count * sizeof *stops);
  if (!stops)
    return skr_memory_failure(canvas->env);
  convert_stops(canvas->picture, &gradient, stops, &made);
  made.stops = stops;
  made.gradient.stop_count = (uint32_t)gradient.stop_count;
  made.gradient.flags = (gradient.premultiplied ? GRADIENT_PREMULTIPLIED : 0) |
                        (gradient.linear_light ? GRADIENT_LINEAR_LIGHT : 0);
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
  const skr_recorded_shader made = {.kind = SHADER_IMAGE,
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
  const skr_recorded_shader made = {.kind = SHADER_IMAGE,
                                    .spread = SKR_SPREAD_REPEAT,
                                    .transform = transform ? *transform : SKR_IDENTITY,
                                    .fragment = fragment,
                                    .tile = tile};
  return SKR_RECORD(canvas, add_shader(canvas, made, shader));
}
