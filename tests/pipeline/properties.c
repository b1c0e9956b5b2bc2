// What must not change a picture. A test's state is a scene, and how the shared context draws it.
#include "tests.h"

#include <string.h>

enum { WIDTH = 301, HEIGHT = 219 };

typedef struct fixture {
  skr_picture *picture;
  shot whole;
} fixture;

static int set_up(void **state) {
  static fixture f;
  assert_done(shared_context, record_scene(shared_context, 1, WIDTH, HEIGHT, 120, &f.picture));
  f.whole = draw_picture(shared_context, f.picture, NULL, WIDTH, HEIGHT);
  *state = &f;
  return 0;
}

static int tear_down(void **state) {
  fixture *f = *state;
  skr_picture_release(f->picture);
  free(f->whole.bytes);
  return 0;
}

static void every_frame_has_the_same_bytes(void **state) {
  const fixture *f = *state;
  for (int round = 0; round < rounds(5); round++)
    assert_part(draw_picture(shared_context, f->picture, NULL, WIDTH, HEIGHT), &f->whole, 0, 0, 0,
                round);
}

static void a_smaller_picture_is_the_corner_of_a_larger(void **state) {
  const fixture *f = *state;
  uint64_t seed = 2;
  for (int round = 0; round < rounds(10); round++) {
    const int width = 1 + (int)random_below(&seed, WIDTH),
              height = 1 + (int)random_below(&seed, HEIGHT);
    assert_part(draw_picture(shared_context, f->picture, NULL, width, height), &f->whole, 0, 0, 1,
                round);
  }
}

// Moving a shape changes how its lines are cut at tile borders, and each cut is rounded. Where a
// path overlaps itself, that can move a line across one of the pixel's 32 samples.
static void a_shifted_region_is_the_crop_of_the_whole(void **state) {
  const fixture *f = *state;
  uint64_t seed = 3;
  for (int round = 0; round < rounds(16); round++) {
    const int step = round % 2 ? 1 : 32;
    const int x = (int)random_below(&seed, 200) / step * step;
    const int y = (int)random_below(&seed, 130) / step * step;
    skr_view view = SKR_VIEW_INIT;
    view.transform = skr_translation(-x, -y);
    const shot part = draw_picture(shared_context, f->picture, &view, 100, 80);
    int resampled = 0;
    for (int i = 0; i < 100 * 80 * 4; i++)
      resampled +=
          abs(part.bytes[i] - pixel_at(&f->whole, x + i / 4 % 100, y + i / 400)[i % 4]) > 3;
    assert_in_range(resampled, 0, step == 1 ? 8 : 0);
    assert_part(part, &f->whole, x, y, 3 + 256 / 32, round);
  }
}

static skr_status keep_band(void *user, uint32_t y, const skr_pixels *band) {
  shot *s = user;
  assert_int_equal(y, s->height);
  assert_true(band->height % 32 == 0 || y + band->height == HEIGHT);
  for (size_t row = 0; row < band->height; row++)
    memcpy(s->bytes + (y + row) * WIDTH * 4, (char *)band->data + row * band->stride,
           (size_t)WIDTH * 4);
  s->height += (int)band->height;
  return SKR_OK;
}

static void settings_and_threads_change_no_pixel(void **state) {
  static const struct {
    const char *settings;
    uint32_t threads;
  } cases[] = {{"band_pixels 1024", 0},
               {"band_pixels 30000", 3},
               {"block_shift 7", 0},
               {"block_shift 8", 7},
               {"block_shift 20", 1},
               {"panel_order 1\npanel_width 3", 0},
               {"panel_order 2\npanel_width 4\nband_pixels 30000", 0},
               {"panel_order 2\npanel_width 1024", 2}};
  const fixture *f = *state;
  for (int round = 0; round < rounds(COUNT_OF(cases)); round++) {
    skr_context *context = new_context(cases[round].settings, cases[round].threads);
    assert_part(draw_picture(context, f->picture, NULL, WIDTH, HEIGHT), &f->whole, 0, 0, 0, round);
    shot bands = new_shot(WIDTH, HEIGHT);
    bands.height = 0;
    assert_done(context, skr_picture_stream(context, f->picture, NULL, WIDTH, HEIGHT,
                                            SKR_FORMAT_RGBA_PREMULTIPLIED, keep_band, &bands));
    assert_int_equal(bands.height, HEIGHT);
    assert_part(bands, &f->whole, 0, 0, 0, round);
    skr_context_destroy(context);
  }
}

static void a_surface_holds_the_same_pixels(void **state) {
  const fixture *f = *state;
  const shot s = new_shot(WIDTH, HEIGHT);
  const skr_pixels target = pixels_of(&s);
  skr_surface *surface = NULL;
  assert_done(shared_context,
              skr_surface_create(shared_context, WIDTH, HEIGHT, target.format, &surface));
  assert_done(shared_context, skr_picture_render(shared_context, f->picture, NULL, surface));
  assert_done(shared_context, skr_surface_read(surface, &target));
  skr_surface_destroy(surface);
  assert_part(s, &f->whole, 0, 0, 0, 0);
}

static void every_format_and_stride_holds_the_same_picture(void **state) {
  const fixture *f = *state;
  for (int round = 0; round < 8; round++) {
    const size_t stride = WIDTH * 4 + (round < 4 ? 20 : 3);
    const shot raw = new_shot(WIDTH + 6, HEIGHT), s = new_shot(WIDTH, HEIGHT);
    const skr_pixels target = {raw.bytes + round / 4, stride, WIDTH, HEIGHT,
                               (skr_format)(round % 4)};
    assert_done(shared_context, skr_picture_draw(shared_context, f->picture, NULL, &target));
    const bool swapped =
        target.format == SKR_FORMAT_BGRA || target.format == SKR_FORMAT_BGRA_PREMULTIPLIED;
    const bool straight = target.format == SKR_FORMAT_RGBA || target.format == SKR_FORMAT_BGRA;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
      const uint8_t *p = (uint8_t *)target.data + i / WIDTH * stride + i % WIDTH * 4;
      for (int c = 0; c < 3; c++)
        s.bytes[4 * i + c] =
            (uint8_t)((p[swapped ? 2 - c : c] * (straight ? p[3] : 255) + 127) / 255);
      s.bytes[4 * i + 3] = p[3];
      if (i % WIDTH == WIDTH - 1)
        assert_memory_equal(p + 4, "\xa5\xa5\xa5", 3);
    }
    free(raw.bytes);
    assert_part(s, &f->whole, 0, 0, straight, round);
  }
}

static void a_reversed_path_fills_the_same(void **state) {
  (void)state;
  uint64_t seed = 4;
  for (int round = 0; round < rounds(40); round++) {
    figure figures[2] = {{0}};
    for (int i = 0; i < 2; i++)
      figure_add_random(&figures[0], &seed, (skr_rect){-20, -20, 120, 100},
                        round % 4 < 2 ? "L" : "LQKC", 6, true);
    figures[1] = figure_reverse(&figures[0]);
    shot shots[2];
    for (int i = 0; i < 2; i++) {
      skr_canvas *canvas = new_canvas();
      fill_figure(canvas, &figures[i], (skr_fill_rule)(round % 2), WHITE);
      shots[i] = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 100, 80);
      free(figures[i].items);
    }
    assert_part(shots[1], &shots[0], 0, 0, 3, round);
    free(shots[0].bytes);
  }
}

// A shape that is all but opaque looks the same, and hides nothing from the renderer.
static void dropping_hidden_shapes_changes_no_pixel(void **state) {
  (void)state;
  shot shots[2];
  uint64_t keys[2];
  for (int pass = 0; pass < 2; pass++) {
    uint64_t seed = 5;
    skr_canvas *canvas = new_canvas();
    for (int i = 0; i < 60; i++) {
      figure fig = {0};
      figure_add_star(&fig, &seed, (skr_point){i * 37 % WIDTH, i * 53 % HEIGHT}, 260, 5);
      skr_color color = random_color(&seed, i % 4);
      color.a *= pass ? 0.998F : 1;
      fill_figure(canvas, &fig, SKR_FILL_NONZERO, color);
      free(fig.items);
    }
    shots[pass] = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, HEIGHT);
    keys[pass] = skr_context_stats(shared_context)->placed_keys;
  }
  assert_true(keys[0] < keys[1]);
  assert_part(shots[1], &shots[0], 0, 0, 2, 0);
  free(shots[0].bytes);
}

static void the_picture_lies_within_its_bounds(void **state) {
  const fixture *f = *state;
  skr_view view = SKR_VIEW_INIT;
  view.transform = (skr_affine){0.1, 0, 0, 0.1, 150, 150};
  skr_rect bounds;
  assert_true(skr_picture_bounds(f->picture, &bounds));
  bounds = skr_rect_round_out(skr_map_rect(view.transform, bounds));
  const shot s = draw_picture(shared_context, f->picture, &view, 320, 320);
  int painted = 0;
  for (int y = 0; y < s.height; y++)
    for (int x = 0; x < s.width; x++)
      if (pixel_at(&s, x, y)[3]) {
        assert_true(skr_rect_contains(bounds, (skr_rect){x, y, x + 1, y + 1}));
        painted++;
      }
  assert_true(painted > 500);
  free(s.bytes);
}

int run_property_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_frame_has_the_same_bytes),
      cmocka_unit_test(a_smaller_picture_is_the_corner_of_a_larger),
      cmocka_unit_test(a_shifted_region_is_the_crop_of_the_whole),
      cmocka_unit_test(settings_and_threads_change_no_pixel),
      cmocka_unit_test(a_surface_holds_the_same_pixels),
      cmocka_unit_test(every_format_and_stride_holds_the_same_picture),
      cmocka_unit_test(a_reversed_path_fills_the_same),
      cmocka_unit_test(dropping_hidden_shapes_changes_no_pixel),
      cmocka_unit_test(the_picture_lies_within_its_bounds),
  };
  return cmocka_run_group_tests_name("properties", tests, set_up, tear_down);
}
