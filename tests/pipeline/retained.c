// The retained level: it draws what the canvas draws, redoes no more than it says, checks its
// handles, and gives all of its memory back.
#include "tests.h"

#include "base/memory.h"

#include <skrender/pipeline.h>

#include <string.h>

enum { WIDTH = 150, HEIGHT = 110, SHAPES = 12 };
static const skr_rect wide_view = {-400, -300, 600, 500};

typedef struct rig {
  skr_context *context;
  skr_raster_builder *builder;
  skr_composition *composition;
  skr_styling *styling;
  skr_surface *surface;
  uint32_t tile;
  skr_path *paths[SHAPES];
  skr_raster rasters[SHAPES];
  skr_color colors[SHAPES];
} rig;

static const skr_affine turned = {0.9, 0.2, -0.2, 0.9, 12.3, -7.6};

// Every third shape is stroked, and of those every other one dashed or not scaled.
static skr_stroke stroke_of(int shape) {
  static const double dashes[] = {11, 6};
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = shape % 3 == 1 ? 7 : 0;
  stroke.dashes = dashes;
  stroke.dash_count = shape % 6 == 1 ? 2 : 0;
  stroke.non_scaling = shape > 6;
  return stroke;
}

static skr_status add_raster(rig *r, int shape) {
  const skr_stroke stroke = stroke_of(shape);
  skr_path_handle handle = 0;
  SKR_TRY(skr_path_upload(r->context, r->paths[shape], &handle));
  const skr_status status =
      stroke.width > 0
          ? skr_raster_builder_stroke(r->builder, handle, &turned, &stroke, &r->rasters[shape])
          : skr_raster_builder_fill(r->builder, handle, &turned, (skr_fill_rule)(shape % 2),
                                    &r->rasters[shape]);
  assert_ok(skr_path_handle_release(r->context, handle));
  return status;
}

// Shape i lies on layer i. Close the rig even if this fails.
static skr_status open_rig(rig *r, skr_context *context, uint64_t seed) {
  *r = (rig){.context = context};
  for (int i = 0; i < SHAPES; i++) {
    figure fig = {0};
    figure_add_star(&fig, &seed, (skr_point){i * 47 % WIDTH, i * 29 % HEIGHT}, i % 4 ? 60 : 200, 7);
    r->paths[i] = figure_path(shared_context, &fig);
    r->colors[i] = random_color(&seed, i % 2 == 0);
    free(fig.items);
  }
  SKR_TRY(skr_context_tile_size(context, &r->tile));
  SKR_TRY(skr_raster_builder_create(context, wide_view, &r->builder));
  SKR_TRY(skr_composition_create(context, &r->composition));
  SKR_TRY(skr_styling_create(context, &r->styling));
  SKR_TRY(skr_surface_create(context, WIDTH, HEIGHT, SKR_FORMAT_RGBA_PREMULTIPLIED, &r->surface));
  for (int i = 0; i < SHAPES; i++) {
    SKR_TRY(add_raster(r, i));
    SKR_TRY(skr_composition_place(r->composition, r->rasters[i], (uint32_t)i, 0, 0, NULL));
    SKR_TRY(skr_styling_set_color(r->styling, (uint32_t)i, r->colors[i]));
  }
  return SKR_OK;
}

static void close_rig(rig *r) {
  for (int i = 0; i < SHAPES; i++) {
    if (r->rasters[i])
      assert_ok(skr_raster_release(r->context, r->rasters[i]));
    skr_path_release(r->paths[i]);
  }
  skr_surface_destroy(r->surface);
  skr_styling_destroy(r->styling);
  skr_composition_destroy(r->composition);
  skr_raster_builder_destroy(r->builder);
}

static int set_up(void **state) {
  static rig r;
  *state = &r;
  return open_rig(&r, shared_context, 1) != SKR_OK;
}

static int tear_down(void **state) {
  close_rig(*state);
  return 0;
}

static void paint_shape(skr_canvas *canvas, const rig *r, int shape, skr_paint paint) {
  const skr_stroke stroke = stroke_of(shape);
  skr_canvas_save(canvas);
  skr_canvas_transform(canvas, &turned);
  if (stroke.width > 0)
    skr_canvas_stroke(canvas, r->paths[shape], &stroke, &paint);
  else
    skr_canvas_fill(canvas, r->paths[shape], (skr_fill_rule)(shape % 2), &paint);
  skr_canvas_restore(canvas);
}

static void draw_shape(skr_canvas *canvas, const rig *r, int shape) {
  paint_shape(canvas, r, shape, paint_of(r->colors[shape]));
}

static skr_canvas *draw_shapes(skr_canvas *canvas, const rig *r, int first, int end) {
  for (int i = first; i < end; i++)
    draw_shape(canvas, r, i);
  return canvas;
}

// Renders the rig, which must look like the canvas. Returns the frame's statistics.
static skr_stats assert_renders_like(const rig *r, skr_canvas *canvas, int round) {
  const shot expected = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, HEIGHT);
  const shot s = new_shot(WIDTH, HEIGHT);
  const skr_pixels target = pixels_of(&s);
  assert_done(r->context, skr_composition_render(r->composition, r->styling, r->surface));
  const skr_stats stats = *skr_context_stats(r->context);
  assert_done(r->context, skr_surface_read(r->surface, &target));
  assert_part(s, &expected, 0, 0, 2, round);
  free(expected.bytes);
  return stats;
}

static void a_new_colour_reruns_only_render(void **state) {
  rig *r = *state;
  const skr_stats first = assert_renders_like(r, draw_shapes(new_canvas(), r, 0, SHAPES), 0);
  assert_true(first.placed_keys > 0 && first.rasters == SHAPES);
  for (uint32_t i = 2; i < SHAPES; i++)
    r->colors[i].g = 1 - r->colors[i].g;
  assert_ok(skr_styling_set_colors(r->styling, 2, r->colors + 2, SHAPES - 2));
  assert_int_equal(skr_styling_set_colors(r->styling, SKR_LAYER_COUNT - 1, r->colors, 2),
                   SKR_ERROR_ARGUMENT);
  skr_styling_set_background(r->styling, (skr_color){0, 0.2F, 0.4F, 0.6F});
  skr_canvas *canvas = new_canvas();
  fill_box(canvas, wide_view, (skr_color){0, 0.2F, 0.4F, 0.6F});
  const skr_stats second = assert_renders_like(r, draw_shapes(canvas, r, 0, SHAPES), 1);
  assert_true(second.placed_keys == 0 && second.rasters == 0);
}

// Only the tiles of the changed layers are drawn, unless something else has used the surface.
static void a_few_new_colours_leave_the_whole_surface_right(void **state) {
  rig *r = *state;
  for (uint32_t round = 0; round < 8; round++) {
    const uint32_t layer = round * 5 % SHAPES;
    r->colors[layer].r = 1 - r->colors[layer].r;
    assert_ok(skr_styling_set_color(r->styling, layer, r->colors[layer]));
    if (round % 3 == 2) {
      skr_picture *nothing = finish(new_canvas());
      assert_ok(skr_picture_render(r->context, nothing, NULL, r->surface));
      skr_picture_release(nothing);
    }
    assert_renders_like(r, draw_shapes(new_canvas(), r, 0, SHAPES), (int)round);
  }
}

static void what_was_hidden_shows_through_a_layer_that_fades(void **state) {
  rig *r = *state;
  const skr_stats opaque = assert_renders_like(r, draw_shapes(new_canvas(), r, 0, SHAPES), 0);
  for (uint32_t i = 0; i < SHAPES; i++) {
    r->colors[i].a = 0.4F;
    assert_ok(skr_styling_set_color(r->styling, i, r->colors[i]));
  }
  const skr_stats faded = assert_renders_like(r, draw_shapes(new_canvas(), r, 0, SHAPES), 1);
  assert_true(faded.placed_keys > opaque.placed_keys && faded.rasters == 0);
}

// The shaders lie in the composition's pixels, so on the canvas they are turned back.
static void layers_take_gradients_and_images(void **state) {
  rig *r = *state;
  const skr_stop stops[] = {{0, {1, 0, 0, 1}}, {1, {0, 0, 1, 0.2F}}};
  skr_gradient gradient = SKR_GRADIENT_INIT;
  gradient.end = (skr_point){30, 20};
  gradient.spread = SKR_SPREAD_REFLECT;
  gradient.stops = stops;
  gradient.stop_count = COUNT_OF(stops);
  uint32_t texels[4] = {0xff0000ff, 0xff00ff00, 0x80ff0000, 0xffffffff};
  skr_image *image = NULL;
  assert_ok(skr_image_create(r->context, &(skr_pixels){texels, 8, 2, 2, SKR_FORMAT_RGBA}, &image));
  const skr_affine enlarged = skr_scaling(9, 7);
  assert_renders_like(r, draw_shapes(new_canvas(), r, 0, SHAPES), 0);
  for (uint32_t i = 0; i < SHAPES - 1; i++)
    assert_ok(i % 2 ? skr_styling_set_gradient(r->styling, i, &gradient, 0.8F)
                    : skr_styling_set_image(r->styling, i, image, &enlarged, SKR_SAMPLING_BILINEAR,
                                            SKR_SPREAD_REPEAT, 0.8F));
  assert_true(skr_invert(turned, &gradient.transform));
  const skr_affine image_transform = skr_concat(gradient.transform, enlarged);
  for (int pan = 0; pan < 2; pan++) {
    skr_composition_set_pan(r->composition, pan, -pan);
    skr_canvas *canvas = new_canvas();
    skr_canvas_translate(canvas, pan * (double)r->tile, -pan * (double)r->tile);
    skr_shader shaders[2];
    skr_canvas_image_shader(canvas, image, &image_transform, SKR_SAMPLING_BILINEAR,
                            SKR_SPREAD_REPEAT, &shaders[0]);
    skr_canvas_gradient(canvas, &gradient, &shaders[1]);
    for (int i = 0; i < SHAPES - 1; i++)
      paint_shape(canvas, r, i, (skr_paint){.color = {.a = 0.8F}, .shader = shaders[i % 2]});
    draw_shape(canvas, r, SHAPES - 1);
    assert_int_equal(assert_renders_like(r, canvas, 1 + pan).rasters, 0);
  }
  skr_image_release(image);
  skr_composition_set_pan(r->composition, 0, 0);
  assert_ok(skr_styling_set_colors(r->styling, 0, r->colors, SHAPES));
  assert_renders_like(r, draw_shapes(new_canvas(), r, 0, SHAPES), 3);
}

static void rasters_are_moved_clipped_and_reordered(void **state) {
  rig *r = *state;
  const double tile = r->tile;
  uint64_t seed = 2;
  for (int round = 0; round < rounds(25); round++) {
    int n[20][7]; // for each layer: its shape, its offset, and its clip
    for (int i = 0; i < 20 * 7; i++)
      n[i / 7][i % 7] =
          (int)random_below(&seed, i % 7 ? 5 : SHAPES) + (int[]){0, -2, -2, -2, -2, 2, 2}[i % 7];
    skr_composition_reset(r->composition);
    for (uint32_t i = 0; i < 20; i++) {
      const uint32_t layer = i * 7 % 20;
      const int *p = n[layer];
      assert_ok(skr_composition_place(r->composition, r->rasters[p[0]], 1000 * layer, p[1], p[2],
                                      layer % 2 ? &(skr_tile_box){p[3], p[4], p[5], p[6]} : NULL));
      assert_ok(skr_styling_set_color(r->styling, 1000 * layer, r->colors[p[0]]));
    }
    const int pan_x = round % 3 - 1, pan_y = 2 - round % 4;
    skr_composition_set_pan(r->composition, pan_x, pan_y);
    skr_canvas *canvas = new_canvas();
    skr_canvas_translate(canvas, pan_x * tile, pan_y * tile);
    for (int layer = 0; layer < 20; layer++) {
      const int *p = n[layer];
      skr_canvas_save(canvas);
      if (layer % 2)
        skr_canvas_clip_rect(canvas,
                             (skr_rect){p[3] * tile, p[4] * tile, p[5] * tile, p[6] * tile});
      skr_canvas_translate(canvas, p[1] * tile, p[2] * tile);
      draw_shape(canvas, r, p[0]);
      skr_canvas_restore(canvas);
    }
    assert_int_equal(assert_renders_like(r, canvas, round).rasters, round ? 0 : SHAPES);
  }
}

static void a_pan_beyond_the_view_is_refused(void **state) {
  rig *r = *state;
  skr_raster_builder_destroy(r->builder);
  assert_ok(skr_raster_builder_create(r->context, (skr_rect){0, 0, WIDTH, HEIGHT}, &r->builder));
  assert_ok(skr_raster_release(r->context, r->rasters[0]));
  assert_ok(add_raster(r, 0));
  skr_composition_reset(r->composition);
  assert_ok(skr_composition_place(r->composition, r->rasters[0], 0, 0, 0, NULL));
  skr_composition_set_pan(r->composition, 1, 0);
  assert_int_equal(skr_composition_render(r->composition, r->styling, r->surface),
                   SKR_ERROR_ARGUMENT);
  assert_non_null(strstr(skr_context_message(r->context), "beyond the view"));
  skr_composition_set_pan(r->composition, INT32_MAX, INT32_MIN);
  assert_renders_like(r, new_canvas(), 0);
  skr_composition_set_pan(r->composition, 0, 0);
  assert_renders_like(r, draw_shapes(new_canvas(), r, 0, 1), 1);
}

static void add_group(const rig *r, skr_layer_group group) {
  assert_done(r->context, skr_styling_add_group(r->styling, &group));
}

static void groups_fade_clip_and_blend(void **state) {
  rig *r = *state;
  assert_renders_like(r, draw_shapes(new_canvas(), r, 0, SHAPES), 0);
  add_group(r, (skr_layer_group){8, 10, 0, 0.5F, SKR_BLEND_DIFFERENCE});
  add_group(r, (skr_layer_group){3, 11, 2, 0.8F, SKR_BLEND_NORMAL});
  add_group(r, (skr_layer_group){1, 3, 0, 1, SKR_BLEND_MULTIPLY});
  skr_effects inner = SKR_EFFECTS_INIT, outer = SKR_EFFECTS_INIT, first = SKR_EFFECTS_INIT;
  inner.opacity = 0.5F;
  inner.blend = SKR_BLEND_DIFFERENCE;
  outer.opacity = 0.8F;
  first.blend = SKR_BLEND_MULTIPLY;
  skr_canvas *canvas = new_canvas();
  skr_canvas_begin_fragment(canvas);
  skr_canvas_end_fragment(draw_shapes(canvas, r, 3, 5), &outer.clip);
  skr_canvas_begin_group(draw_shapes(canvas, r, 0, 1));
  skr_canvas_end_group(draw_shapes(canvas, r, 1, 3), &first);
  skr_canvas_begin_group(canvas);
  skr_canvas_begin_group(draw_shapes(canvas, r, 5, 8));
  skr_canvas_end_group(draw_shapes(canvas, r, 8, 10), &inner);
  skr_canvas_end_group(draw_shapes(canvas, r, 10, 11), &outer);
  assert_renders_like(r, draw_shapes(canvas, r, 11, SHAPES), 1);

  add_group(r, (skr_layer_group){9, 12, 0, 0.5F, SKR_BLEND_NORMAL});
  assert_int_equal(skr_composition_render(r->composition, r->styling, r->surface),
                   SKR_ERROR_ARGUMENT);
  assert_non_null(strstr(skr_context_message(r->context), "overlaps"));
  skr_styling_clear_groups(r->styling);
  assert_renders_like(r, draw_shapes(new_canvas(), r, 0, SHAPES), 2);
}

static void stale_and_foreign_handles_are_refused(void **state) {
  rig *r = *state;
  skr_path_handle path = 0, next = 0;
  assert_ok(skr_path_upload(r->context, r->paths[0], &path));
  assert_ok(skr_path_handle_retain(r->context, path));
  assert_ok(skr_path_handle_release(r->context, path));
  assert_ok(skr_path_handle_release(r->context, path));
  assert_ok(skr_path_upload(r->context, r->paths[0], &next)); // it takes the same slot
  const skr_raster raster = r->rasters[0];
  assert_ok(skr_raster_retain(r->context, raster));
  assert_ok(skr_raster_release(r->context, raster));
  assert_ok(skr_raster_release(r->context, raster));
  r->rasters[0] = 0;
  const uint64_t no_paths[] = {path, 0, UINT64_MAX, r->rasters[1], r->rasters[2]};
  const uint64_t no_rasters[] = {raster, 0, UINT64_MAX, next, r->rasters[1] + 1000};
  for (size_t i = 0; i < COUNT_OF(no_paths); i++) {
    skr_raster made = 1;
    assert_int_equal(skr_path_handle_retain(r->context, no_paths[i]), SKR_ERROR_ARGUMENT);
    assert_int_equal(skr_path_handle_release(r->context, no_paths[i]), SKR_ERROR_ARGUMENT);
    assert_int_equal(
        skr_raster_builder_fill(r->builder, no_paths[i], NULL, SKR_FILL_NONZERO, &made),
        SKR_ERROR_ARGUMENT);
    assert_int_equal(made, 0);
    assert_int_equal(skr_raster_retain(r->context, no_rasters[i]), SKR_ERROR_ARGUMENT);
    assert_int_equal(skr_raster_release(r->context, no_rasters[i]), SKR_ERROR_ARGUMENT);
    assert_int_equal(skr_composition_place(r->composition, no_rasters[i], 0, 0, 0, NULL),
                     SKR_ERROR_ARGUMENT);
  }
  assert_ok(skr_path_handle_release(r->context, next));
  assert_renders_like(r, draw_shapes(new_canvas(), r, 0, SHAPES),
                      0); // the composition kept its own
}

static skr_pool_usage usage_of(skr_context *context) {
  const skr_pool_usage *usage = NULL;
  assert_done(context, skr_context_pool_usage(context, &usage));
  return *usage;
}

// Rasters die in another order than they were made in, so blocks are freed out of order too.
static void ten_thousand_cycles_leave_the_pool_as_it_was(void **state) {
  (void)state;
  skr_context *context = new_context("block_shift 8", 0);
  rig r;
  assert_done(context, open_rig(&r, context, 3));
  skr_composition_reset(r.composition);
  uint64_t seed = 3, settled = 0;
  for (int cycle = 0; cycle < rounds(10000); cycle++) {
    const int shape = (int)random_below(&seed, SHAPES);
    assert_ok(skr_raster_release(context, r.rasters[shape]));
    assert_done(context, add_raster(&r, shape));
    const skr_pool_usage usage = usage_of(context);
    assert_true(usage.rasters == SHAPES && usage.paths == 0);
    settled = cycle <= 200 ? usage.pool_bytes : settled;
    assert_true(usage.pool_bytes <= 2 * settled);
  }
  for (uint32_t i = 0; i < SHAPES; i++)
    assert_ok(skr_composition_place(r.composition, r.rasters[i], i, 0, 0, NULL));
  assert_renders_like(&r, draw_shapes(new_canvas(), &r, 0, SHAPES), 0);
  close_rig(&r);
  const skr_pool_usage usage = usage_of(context);
  assert_true(usage.paths == 0 && usage.rasters == 0 && usage.used_bytes == 0);
  destroy_without_a_leak(context, 0);
}

static void every_allocation_may_fail(void **state) {
  (void)state;
  const bool native = strcmp(skr_context_device(shared_context)->kind, "native") == 0;
  int failures = 0;
  bool reached = true;
  for (size_t attempt = 1; reached; attempt += native ? 1 : 7) {
    skr_context *context = new_context(NULL, 0);
    skr_memory_account *account = skr_env_of(context)->account;
    account->fail_at = account->allocations + attempt;
    rig r;
    skr_status status = open_rig(&r, context, 4);
    const bool opened = status == SKR_OK;
    if (opened)
      status = skr_composition_render(r.composition, r.styling, r.surface);
    reached = account->allocations >= account->fail_at;
    account->fail_at = 0;
    assert_true(status == SKR_OK || (reached && status == SKR_ERROR_MEMORY));
    failures += status != SKR_OK;
    if (opened)
      assert_renders_like(&r, draw_shapes(new_canvas(), &r, 0, SHAPES), (int)attempt);
    close_rig(&r);
    const skr_pool_usage usage = usage_of(context);
    assert_true(usage.paths == 0 && usage.rasters == 0 && usage.used_bytes == 0);
    destroy_without_a_leak(context, attempt);
  }
  assert_true(failures > 5);
}

#define rig_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int run_retained_tests(void) {
  const struct CMUnitTest tests[] = {
      rig_test(a_new_colour_reruns_only_render),
      rig_test(a_few_new_colours_leave_the_whole_surface_right),
      rig_test(what_was_hidden_shows_through_a_layer_that_fades),
      rig_test(layers_take_gradients_and_images),
      rig_test(rasters_are_moved_clipped_and_reordered),
      rig_test(a_pan_beyond_the_view_is_refused),
      rig_test(groups_fade_clip_and_blend),
      rig_test(stale_and_foreign_handles_are_refused),
      cmocka_unit_test(ten_thousand_cycles_leave_the_pool_as_it_was),
      cmocka_unit_test(every_allocation_may_fail),
  };
  return cmocka_run_group_tests_name("retained", tests, NULL, NULL);
}
