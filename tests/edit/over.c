// Drawing over the pixels that a target has already.
#include "edit.h"

#include <math.h>

// Each pixel of the source is whole or empty: 0x3366cc at 60%, from (10, 10) to (50, 40).
#define SOURCE "<rect x='10' y='10' width='40' height='30' fill='#36c' opacity='.6'/>"

// Straight colours may lie under no alpha, and must stay.
static void fill_with_noise(frame *f, bool straight) {
  uint64_t seed = 9;
  for (size_t i = 0; i < sizeof *f; i += 4) {
    uint8_t *pixel = (uint8_t *)f + i;
    pixel[3] = (uint8_t)(i % 3 ? random_below(&seed, 256) : 0);
    for (int c = 0; c < 3; c++)
      pixel[c] = (uint8_t)random_below(&seed, straight ? 256 : pixel[3] + 1U);
  }
}

static void check_blended(const uint8_t *before, const uint8_t *after, skr_format format,
                          skr_blend blend) {
  const bool straight = format <= SKR_FORMAT_BGRA, swapped = format % 2;
  const double alpha = 0.6 * 0.5, under = before[3] / 255.0, both = alpha + under * (1 - alpha);
  assert_true(fabs(after[3] - 255 * both) <= 1);
  for (int c = 0; c < 3; c++) {
    const double source = (const double[]){0.2, 0.4, 0.8}[swapped ? 2 - c : c] * alpha;
    const double backdrop = before[c] / 255.0 * (straight ? under : 1);
    const double expected = blend == SKR_BLEND_NORMAL
                                ? source + backdrop * (1 - alpha)
                                : source * (1 - under) + backdrop * (1 - alpha) + source * backdrop;
    assert_true(fabs(after[c] * (straight ? both : 1) - 255 * expected) <= 1);
  }
}

static void each_format_is_blended_within_the_clip_and_kept_elsewhere(void **state) {
  (void)state;
  static frame before, after;
  skr_document *document = load(SOURCE);
  skr_view view = SKR_VIEW_INIT;
  view.transform.e = 163; // it sticks out on the right
  view.transform.f = 20;
  view.clip = (skr_rect){0, 35, 500, 500};
  for (int round = 0; round < rounds(8); round++) {
    const skr_blend blend = round < 4 ? SKR_BLEND_NORMAL : SKR_BLEND_MULTIPLY;
    skr_pixels target = pixels_of(&after);
    target.format = (skr_format)(round % 4);
    fill_with_noise(&before, target.format <= SKR_FORMAT_BGRA);
    after = before;
    assert_edit(skr_picture_draw_over(shared_context, skr_document_picture(document), &view, 0.5F,
                                      blend, &target));
    for (int y = 0; y < HEIGHT; y++)
      for (int x = 0; x < WIDTH; x++)
        if (x >= 173 && y >= 35 && y < 60)
          check_blended(before.bytes[y][x], after.bytes[y][x], target.format, blend);
        else
          assert_memory_equal(before.bytes[y][x], after.bytes[y][x], 4);
  }
  skr_document_destroy(document);
}

static void a_surface_is_drawn_over_as_memory_is(void **state) {
  (void)state;
  static frame in_memory, read;
  skr_document *under = load("<circle cx='40' cy='40' r='30' fill='gold'/>"), *over = load(SOURCE);
  const skr_pixels target = pixels_of(&in_memory), copy = pixels_of(&read);
  const skr_picture *picture = skr_document_picture(over);
  skr_surface *surface = NULL;
  assert_edit(skr_surface_create(shared_context, WIDTH, HEIGHT, target.format, &surface));
  assert_edit(skr_picture_render(shared_context, skr_document_picture(under), NULL, surface));
  assert_edit(skr_picture_render_over(shared_context, picture, NULL, 1, SKR_BLEND_XOR, surface));
  assert_edit(skr_surface_read(surface, &copy));
  draw_whole(skr_document_picture(under), NULL, &in_memory);
  assert_edit(skr_picture_draw_over(shared_context, picture, NULL, 1, SKR_BLEND_XOR, &target));
  assert_int_equal(difference(&read, &in_memory), 0);
  assert_int_equal(read.bytes[35][40][3], 102);
  assert_refused(skr_picture_draw_over(shared_context, picture, NULL, 1, (skr_blend)99, &target),
                 SKR_ERROR_ARGUMENT, "blend mode");
  skr_surface_destroy(surface);
  skr_document_destroy(under);
  skr_document_destroy(over);
}

int run_over_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_format_is_blended_within_the_clip_and_kept_elsewhere),
      cmocka_unit_test(a_surface_is_drawn_over_as_memory_is),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
