// A random scene with some of everything. It reports failures as a status, for the fault tests.
#include "tests.h"

// Two gradients, an image and a pattern. `*stamp` is the pattern's fragment.
static skr_status make_shaders(skr_context *context, skr_canvas *canvas, uint64_t *seed,
                               skr_shader shaders[4], skr_fragment *stamp) {
  skr_gradient gradient = SKR_GRADIENT_INIT;
  skr_stop stops[3];
  for (int i = 0; i < 3; i++)
    stops[i] = (skr_stop){(float)i / 2, random_color(seed, i != 1)};
  gradient.stops = stops;
  gradient.stop_count = 3;
  gradient.spread = SKR_SPREAD_REFLECT;
  gradient.end = (skr_point){40, 25};
  skr_canvas_gradient(canvas, &gradient, &shaders[0]);
  gradient.kind = SKR_GRADIENT_RADIAL;
  gradient.end_radius = 90;
  skr_canvas_gradient(canvas, &gradient, &shaders[1]);

  skr_canvas_begin_fragment(canvas);
  fill_box(canvas, (skr_rect){0, 0, 9.5, 7}, random_color(seed, true));
  fill_box(canvas, (skr_rect){5, 4.5, 12, 12}, random_color(seed, false));
  skr_canvas_end_fragment(canvas, stamp);
  skr_canvas_pattern(canvas, *stamp, (skr_rect){0, 0, 12, 12}, &SKR_IDENTITY, &shaders[2]);

  uint64_t texels[8];
  for (size_t i = 0; i < COUNT_OF(texels); i++)
    texels[i] = random_bits(seed);
  skr_image *image = NULL;
  const skr_status status =
      skr_image_create(context, &(skr_pixels){texels, 16, 4, 4, SKR_FORMAT_RGBA}, &image);
  if (status == SKR_OK)
    skr_canvas_image_shader(canvas, image, &(skr_affine){9, 2, -2, 9, 0, 0}, SKR_SAMPLING_BILINEAR,
                            SKR_SPREAD_REPEAT, &shaders[3]);
  skr_image_release(image);
  return status;
}

static skr_status make_blob(skr_path_builder *builder, uint64_t *seed, skr_point at, double size,
                            skr_path **path) {
  skr_path_builder_move_to(builder, at.x, at.y);
  for (uint32_t count = 2 + random_below(seed, 4); count; count--) {
    double n[6];
    for (int i = 0; i < 6; i++)
      n[i] = (i % 2 ? at.y : at.x) + random_between(seed, -size, size);
    if (count % 2)
      skr_path_builder_line_to(builder, n[0], n[1]);
    else
      skr_path_builder_cubic_to(builder, n[0], n[1], n[2], n[3], n[4], n[5]);
  }
  return skr_path_builder_finish(builder, path);
}

static void draw_blob(skr_canvas *canvas, const skr_path *path, skr_paint paint, skr_fragment stamp,
                      int index) {
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = 0.5 + index % 5;
  stroke.join = (skr_join)(index % 4);
  stroke.cap = (skr_cap)(index % 3);
  stroke.dashes = (const double[]){7, 4};
  stroke.dash_count = index % 6 == 1 ? 2 : 0;
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.opacity = index % 5 == 2 ? 0.7F : 1;
  effects.blend = index % 7 == 3 ? SKR_BLEND_MULTIPLY : SKR_BLEND_NORMAL;
  effects.mask = index % 11 == 4 ? stamp : 0;
  effects.mask_transform = skr_scaling(14, 11);
  skr_canvas_begin_group(canvas);
  if (index % 9 == 5)
    skr_canvas_clip(canvas, path, SKR_FILL_NONZERO);
  skr_canvas_fill(canvas, path, (skr_fill_rule)(index % 2), &paint);
  paint.color.r = 1 - paint.color.r;
  paint.shader = 0;
  skr_canvas_stroke(canvas, path, &stroke, &paint);
  skr_canvas_end_group(canvas, &effects);
}

skr_status record_scene(skr_context *context, uint64_t seed, int width, int height, int shapes,
                        skr_picture **picture) {
  skr_canvas *canvas = NULL;
  skr_path_builder *builder = NULL;
  skr_shader shaders[10] = {0};
  skr_fragment stamp = 0;
  *picture = NULL;
  skr_status status = skr_canvas_create(context, &canvas);
  if (status == SKR_OK)
    status = skr_path_builder_create(context, &builder);
  if (status == SKR_OK)
    status = make_shaders(context, canvas, &seed, shaders, &stamp);
  for (int i = 0; i < shapes && status == SKR_OK; i++) {
    const double x = random_between(&seed, 0, width), y = random_between(&seed, 0, height);
    skr_path *path = NULL;
    status = make_blob(builder, &seed, (skr_point){x, y}, (width + height) / (2.0 + i % 13), &path);
    skr_paint paint = paint_of(random_color(&seed, i % 3));
    paint.shader = shaders[i % 10];
    if (status == SKR_OK)
      draw_blob(canvas, path, paint, stamp, i);
    skr_path_release(path);
  }
  if (status == SKR_OK)
    status = skr_canvas_finish(canvas, picture);
  skr_path_builder_destroy(builder);
  skr_canvas_destroy(canvas);
  return status;
}
