// Reduced images: each output pixel is the mean of the image's area under it.
#include "tests.h"

#include "base/affine.h"
#include "base/memory.h"

// Opaque noise in squares of `grain` pixels, with each channel at 0 or 255. Any blur or shift of it
// shows at once.
static shot noise(int width, int height, int grain) {
  const shot s = new_shot(width, height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      uint64_t seed = (uint64_t)(y / grain) * 65537 + (uint64_t)(x / grain) + 1;
      (void)random_bits(&seed);
      const uint64_t bits = random_bits(&seed) >> 8;
      for (int c = 0; c < 4; c++)
        s.bytes[4 * (y * width + x) + c] = c == 3 || bits >> c & 1 ? 255 : 0;
    }
  return s;
}

static skr_image *image_of(skr_context *context, const shot *source) {
  const skr_pixels pixels = pixels_of(source);
  skr_image *image = NULL;
  assert_ok(skr_image_create(context, &pixels, &image));
  return image;
}

// A padded image fills its own box, and a repeated one everything.
static skr_picture *picture_of(const skr_image *image, const shot *source, skr_affine place,
                               skr_sampling sampling, skr_spread spread) {
  skr_canvas *canvas = new_canvas();
  skr_paint paint = paint_of(WHITE);
  skr_canvas_transform(canvas, &place);
  skr_canvas_image_shader(canvas, image, NULL, sampling, spread, &paint.shader);
  const skr_rect box = {0, 0, source->width, source->height};
  skr_canvas_fill_rect(canvas, spread == SKR_SPREAD_PAD ? box : skr_rect_grow(box, 1e4, 1e4),
                       &paint);
  return finish(canvas);
}

static double overlap(int pixel, double low, double high) {
  return skr_min(pixel + 1, high) - skr_max(pixel, low);
}

// The mean of the source over a box, where what is outside it repeats or is transparent.
static rgba mean_over(const shot *source, skr_rect box, bool repeats) {
  rgba sum = {{0}};
  for (int y = (int)floor(box.y0); y < box.y1; y++)
    for (int x = (int)floor(box.x0); x < box.x1; x++) {
      const int column = (x % source->width + source->width) % source->width;
      const int row = (y % source->height + source->height) % source->height;
      const double area = overlap(x, box.x0, box.x1) * overlap(y, box.y0, box.y1);
      for (int c = 0; c < 4 && (repeats || (column == x && row == y)); c++)
        sum.c[c] += area * pixel_at(source, column, row)[c];
    }
  return rgba_times(sum, 1 / (255 * (box.x1 - box.x0) * (box.y1 - box.y0)));
}

typedef struct reduction_case {
  int output;       // pixels on a side
  int side, grain;  // of the noise
  skr_affine place; // upright
  skr_spread spread;
  double tolerance;
} reduction_case;

static void a_pixel_is_the_mean_of_the_area_under_it(void **state) {
  (void)state;
  static const reduction_case cases[] = {
      // Averaged from the image's own pixels, so only rounding is left.
      {48, 130, 1, {0.3, 0, 0, 0.3, 0.5, 0.5}, SKR_SPREAD_PAD, 2},
      {48, 40, 1, {0.3, 0, 0, 0.4, 2.5, 1.3125}, SKR_SPREAD_PAD, 2},
      {150, 190, 1, {0.7, 0, 0, 0.95, 3.25, -4.6}, SKR_SPREAD_PAD, 2},
      {150, 800, 1, {0.2, 0, 0, 0.15, 1.77, 0.01}, SKR_SPREAD_PAD, 2},
      {150, 470, 1, {-0.3, 0, 0, 0.25, 144.4, 7.5}, SKR_SPREAD_PAD, 2},
      {150, 410, 1, {0, 0.3, -0.35, 0, 147.2, 0.6}, SKR_SPREAD_PAD, 2},
      {48, 40, 1, {0.4, 0, 0, 0.35, 0.3, 0.5}, SKR_SPREAD_REPEAT, 2},
      // A small image may lie a thirty-second of a pixel off along each axis.
      {48, 60, 1, {0.7, 0, 0, 0.6, 1.28, 0.47}, SKR_SPREAD_PAD, 16},
      // Through a level or a finer grid, where a sixteenth of an edge may stray along each axis.
      {48, 700, 11, {0.06, 0, 0, 0.05, 0.5, 2.3}, SKR_SPREAD_PAD, 32},
      {48, 333, 13, {0.06, 0, 0, 0.07, 9.5, 2.7}, SKR_SPREAD_PAD, 32},
      {48, 333, 13, {0.06, 0, 0, 0.07, -9.5, 2.7}, SKR_SPREAD_REPEAT, 32},
  };
  for (int round = 0; round < rounds(COUNT_OF(cases)); round++) {
    const reduction_case *given = &cases[round];
    const shot source = noise(given->side, given->side + 7, given->grain);
    skr_image *image = image_of(shared_context, &source);
    skr_picture *picture =
        picture_of(image, &source, given->place, SKR_SAMPLING_BILINEAR, given->spread);
    const shot s = draw_picture(shared_context, picture, NULL, given->output, given->output);
    skr_affine inverse;
    assert_true(skr_invert(given->place, &inverse));
    for (int y = 0; y < given->output; y++)
      for (int x = 0; x < given->output; x++) {
        const skr_rect under = skr_map_rect(inverse, (skr_rect){x, y, x + 1, y + 1});
        assert_pixel(&s, x, y, mean_over(&source, under, given->spread == SKR_SPREAD_REPEAT),
                     given->tolerance, round);
      }
    skr_picture_release(picture);
    skr_image_release(image);
    free(s.bytes);
    free(source.bytes);
  }
}

// A pixel is a turned square on the image, and is taken as an upright one. With edges that are a
// few pixels apart, the two differ by under a ninth; a blur by one more pixel would differ by far
// more.
static void a_turned_image_is_as_sharp_as_its_mean(void **state) {
  (void)state;
  enum { OUTPUT = 24, SAMPLES = 16 };
  for (int round = 0; round < rounds(4); round++) {
    const double scale = round % 2 ? 0.1 : 0.4;
    const shot source = noise(300, 300, (int)(2.5 / scale));
    const skr_affine place =
        skr_concat(skr_rotation(round < 2 ? 3 : 40), skr_scaling(scale, scale));
    skr_image *image = image_of(shared_context, &source);
    skr_picture *picture =
        picture_of(image, &source, place, SKR_SAMPLING_BILINEAR, SKR_SPREAD_REPEAT);
    const shot s = draw_picture(shared_context, picture, NULL, OUTPUT, OUTPUT);
    skr_affine inverse;
    assert_true(skr_invert(place, &inverse));
    for (int i = 0; i < OUTPUT * OUTPUT; i++) {
      const int x = i % OUTPUT, y = i / OUTPUT;
      rgba mean = {{0}};
      for (int n = 0; n < SAMPLES * SAMPLES; n++) {
        const int column = n % SAMPLES, row = n / SAMPLES;
        const skr_point at = skr_map_point(
            inverse, (skr_point){x + (column + 0.5) / SAMPLES, y + (row + 0.5) / SAMPLES});
        const rgba sample =
            mean_over(&source, (skr_rect){at.x, at.y, at.x + 1e-3, at.y + 1e-3}, true);
        for (int c = 0; c < 4; c++)
          mean.c[c] += sample.c[c] / (SAMPLES * SAMPLES);
      }
      assert_pixel(&s, x, y, mean, 28, round);
    }
    skr_picture_release(picture);
    skr_image_release(image);
    free(s.bytes);
    free(source.bytes);
  }
}

static void nearest_sampling_takes_the_pixel_under_the_centre(void **state) {
  (void)state;
  const shot source = noise(150, 150, 1);
  skr_image *image = image_of(shared_context, &source);
  skr_picture *picture = picture_of(image, &source, (skr_affine){0.125, 0, 0, 0.25, -0.3, -0.1},
                                    SKR_SAMPLING_NEAREST, SKR_SPREAD_PAD);
  const shot s = draw_picture(shared_context, picture, NULL, 18, 36);
  for (int y = 0; y < s.height; y++)
    for (int x = 0; x < s.width; x++)
      assert_memory_equal(pixel_at(&s, x, y), pixel_at(&source, 8 * x + 6, 4 * y + 2), 4);
  skr_picture_release(picture);
  skr_image_release(image);
  free(s.bytes);
  free(source.bytes);
}

// The image is large enough for a tile to import only its own part.
static void tiles_of_a_reduced_image_join(void **state) {
  (void)state;
  enum { TILE = 50, OUTPUT = 12 * TILE };
  const shot source = noise(1900, 1700, 3);
  skr_image *image = image_of(shared_context, &source);
  for (int round = 0; round < rounds(2); round++) {
    const skr_affine place = {0.31, round * 0.02, round * -0.02, 0.34, 3.37, 0.81};
    skr_picture *picture = picture_of(image, &source, place, SKR_SAMPLING_BILINEAR, SKR_SPREAD_PAD);
    const shot whole = draw_picture(shared_context, picture, NULL, OUTPUT, OUTPUT);
    for (int at = 0; at < OUTPUT; at += TILE) {
      skr_view view = SKR_VIEW_INIT;
      view.transform = skr_translation(-at, -at);
      assert_part(draw_picture(shared_context, picture, &view, TILE, TILE), &whole, at, at, round,
                  round);
    }
    skr_picture_release(picture);
    free(whole.bytes);
  }
  skr_image_release(image);
  free(source.bytes);
}

// Each in a grid of its own, they would take 100 MB.
static void many_copies_of_a_small_image_share_their_grids(void **state) {
  (void)state;
  const shot source = noise(200, 200, 1);
  skr_context *context = new_context(NULL, 1);
  skr_image *image = image_of(context, &source);
  skr_canvas *canvas = new_canvas();
  uint64_t seed = 1;
  for (int i = 0; i < 8000; i++) {
    const double x = (double)(random_bits(&seed) % 9973) / 997, y = i / 1e3;
    skr_canvas_draw_image(canvas, image, (skr_rect){x, y, x + 48, y + 48}, SKR_SAMPLING_BILINEAR);
  }
  skr_picture *picture = finish(canvas);
  assert_ok(skr_context_set_limit(context, SKR_LIMIT_MEMORY, 48 << 20));
  const shot s = draw_picture(context, picture, NULL, 32, 32);
  assert_int_equal(pixel_at(&s, 20, 20)[3], 255);
  skr_picture_release(picture);
  skr_image_release(image);
  skr_context_destroy(context);
  free(s.bytes);
  free(source.bytes);
}

static void levels_go_with_their_image(void **state) {
  (void)state;
  skr_context *contexts[2] = {new_context(NULL, 1), new_context(NULL, 1)};
  const skr_memory_account *account = skr_env_of(contexts[0])->account;
  const shot source = noise(1000, 1000, 1);
  skr_image *image = image_of(contexts[0], &source);
  skr_picture *blank = finish(new_canvas());
  skr_picture *picture =
      picture_of(image, &source, skr_scaling(0.05, 0.05), SKR_SAMPLING_BILINEAR, SKR_SPREAD_PAD);
  for (int i = 0; i < 2; i++)
    free(draw_picture(contexts[i], picture, NULL, 50, 50).bytes);
  const size_t with_image = account->in_use;
  skr_picture_release(picture);
  skr_image_release(image);
  for (int i = 0; i < 4; i++) // each must see that the other's hold is only a cache's
    free(draw_picture(contexts[i % 2], blank, NULL, 50, 50).bytes);
  assert_true(account->in_use + 4000000 <= with_image);
  skr_picture_release(blank);
  skr_context_destroy(contexts[1]);
  destroy_without_a_leak(contexts[0], 0);
  free(source.bytes);
}

int run_image_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_pixel_is_the_mean_of_the_area_under_it),
      cmocka_unit_test(a_turned_image_is_as_sharp_as_its_mean),
      cmocka_unit_test(nearest_sampling_takes_the_pixel_under_the_centre),
      cmocka_unit_test(tiles_of_a_reduced_image_join),
      cmocka_unit_test(many_copies_of_a_small_image_share_their_grids),
      cmocka_unit_test(levels_go_with_their_image),
  };
  return cmocka_run_group_tests_name("images", tests, NULL, NULL);
}
