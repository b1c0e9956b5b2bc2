// Rasters that keep cells in place of lines draw the very same bytes.
#include "tests.h"

#include "runtime/context.h"

#include <skrender/pipeline.h>

enum { WIDTH = 700, HEIGHT = 500, SHAPES = 12 };
static const skr_rect whole = {0, 0, WIDTH, HEIGHT};

// The first shape winds so often that some of its cells are too large to keep.
static skr_path *path_of(int shape, uint64_t *seed) {
  figure fig = {0};
  const uint64_t start = *seed;
  for (int turn = 0; turn < (shape ? 1 : 41); turn++) {
    *seed = start;
    figure_add_random(&fig, seed, skr_rect_grow(whole, 50, 50), "LQC", shape ? 12 : 3, true);
  }
  skr_path *path = figure_path(shared_context, &fig);
  free(fig.items);
  return path;
}

// Fills under both rules, and strokes from a hairline up.
static void place_shapes(skr_context *context, skr_composition *composition, skr_styling *styling,
                         uint64_t seed) {
  skr_raster_builder *builder = NULL;
  assert_ok(skr_raster_builder_create(context, whole, &builder));
  for (uint32_t i = 0; i < SHAPES; i++) {
    skr_path *path = path_of((int)i, &seed);
    skr_stroke stroke = SKR_STROKE_INIT;
    stroke.width = i * i / 20.0;
    skr_path_handle handle = 0;
    skr_raster raster = 0;
    assert_ok(skr_path_upload(context, path, &handle));
    assert_ok(i % 3 == 2 ? skr_raster_builder_stroke(builder, handle, NULL, &stroke, &raster)
                         : skr_raster_builder_fill(builder, handle, NULL, (skr_fill_rule)(i % 3),
                                                   &raster));
    assert_ok(skr_composition_place(composition, raster, i, 0, 0, NULL));
    assert_ok(skr_styling_set_color(styling, i, random_color(&seed, false)));
    assert_ok(skr_raster_release(context, raster));
    assert_ok(skr_path_handle_release(context, handle));
    skr_path_release(path);
  }
  skr_raster_builder_destroy(builder);
}

static shot draw_kept(const char *settings, uint64_t seed, uint64_t *used_bytes) {
  skr_context *context = new_context(settings, 0);
  skr_composition *composition = NULL;
  skr_styling *styling = NULL;
  skr_surface *surface = NULL;
  assert_ok(skr_composition_create(context, &composition));
  assert_ok(skr_styling_create(context, &styling));
  assert_ok(skr_surface_create(context, WIDTH, HEIGHT, SKR_FORMAT_RGBA_PREMULTIPLIED, &surface));
  place_shapes(context, composition, styling, seed);
  const shot s = new_shot(WIDTH, HEIGHT);
  const skr_pixels target = pixels_of(&s);
  const skr_pool_usage *usage = NULL;
  assert_done(context, skr_composition_render(composition, styling, surface));
  assert_done(context, skr_surface_read(surface, &target));
  assert_ok(skr_context_pool_usage(context, &usage));
  *used_bytes = usage->used_bytes;
  skr_surface_destroy(surface);
  skr_styling_destroy(styling);
  skr_composition_destroy(composition);
  destroy_without_a_leak(context, 0);
  return s;
}

// A block of 2^10 words is too small for cells.
static void cells_draw_what_their_lines_do(void **state) {
  (void)state;
  for (int round = 0; round < rounds(4); round++) {
    uint64_t lines_bytes = 0, cells_bytes = 0;
    const shot from_lines = draw_kept("block_shift 10", round + 1U, &lines_bytes);
    assert_part(draw_kept("block_shift 11", round + 1U, &cells_bytes), &from_lines, 0, 0, 0, round);
    if (skr_device_cpu_shaped(shared_context->device))
      assert_true(cells_bytes > 2 * lines_bytes);
    free(from_lines.bytes);
  }
}

int run_cell_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(cells_draw_what_their_lines_do)};
  return cmocka_run_group_tests_name("cells", tests, NULL, NULL);
}
