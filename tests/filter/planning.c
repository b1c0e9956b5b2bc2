// The planner must not show in the picture: a filter looks the same however its work is cut up or
// rotated, and extreme numbers cost only what their visible result does.
#include "filter/drawing.h"

#include "base/affine.h"

#include <stdlib.h>
#include <string.h>

#define SHAPES                                                                                     \
  "<g filter='url(#f)'><rect x='-20' y='20' width='70' height='40' fill='#c84'/>"                  \
  "<rect x='40' y='35' width='25' height='80' fill='#26a' opacity='.6'/></g>"

static skr_document *filtered(const char *primitives) {
  return load_snippet("<filter id='f' filterUnits='userSpaceOnUse' x='-40' y='-40' width='180' "
                      "height='180'>%s</filter>" SHAPES,
                      primitives);
}

// Filters whose result at a pixel depends on other pixels, or on its position.
static const char *const nonlocal_filters[] = {
    "<feGaussianBlur stdDeviation='1 5'/>",
    "<feDropShadow dx='9' dy='-14' stdDeviation='25'/>",
    "<feMorphology operator='dilate' radius='9'/><feOffset dy='33.3'/>",
    "<feOffset x='35' y='30' width='21' height='17'/><feTile/>",
    "<feConvolveMatrix x='9' y='9' width='50' height='50' order='2' kernelMatrix='1 2 3 4' "
    "edgeMode='wrap'/>",
    "<feGaussianBlur stdDeviation='3'/><feDiffuseLighting surfaceScale='9'><fePointLight x='30' "
    "y='20' z='20'/></feDiffuseLighting>",
    "<feTurbulence baseFrequency='.05' numOctaves='2'/>",
    "<feFlood flood-color='red'/><feDisplacementMap in='SourceGraphic' scale='21'/>",
};

// This is what keeps seams out of bands and map tiles.
static void a_part_equals_the_crop_of_the_whole(void **state) {
  (void)state;
  static const uint32_t parts[][4] = {{0, 64, 300, 32}, {101, 0, 7, 300}, {170, 211, 130, 89}};
  const skr_affine views[] = {{3, 0, 0, 3, 0.25, 0}, {2.4, 1.8, -1.8, 2.4, 120, -60}};
  for (size_t i = 0; i < COUNT_OF(nonlocal_filters) * 2; i++) {
    const skr_pixels whole =
        draw_transformed(filtered(nonlocal_filters[i / 2]), views[i % 2], 300, 300);
    for (size_t j = 0; j < COUNT_OF(parts); j++) {
      const uint32_t *p = parts[j];
      const skr_affine view =
          skr_concat(skr_translation(-(double)p[0], -(double)p[1]), views[i % 2]);
      const skr_pixels part = draw_transformed(filtered(nonlocal_filters[i / 2]), view, p[2], p[3]);
      const int difference = largest_difference(&whole, &part, p[0], p[1]);
      if (difference > 1)
        fail_msg("%s: part %zu of view %zu differs by %d", nonlocal_filters[i / 2], j, i % 2,
                 difference);
      free(part.data);
    }
    free(whole.data);
  }
}

static void a_mirrored_quarter_turn_only_moves_pixels(void **state) {
  (void)state;
  for (size_t i = 0; i < COUNT_OF(nonlocal_filters); i++) {
    const skr_pixels upright = draw_unscaled(filtered(nonlocal_filters[i]));
    const skr_pixels turned = draw_transformed(filtered(nonlocal_filters[i]),
                                               (skr_affine){0, -1, -1, 0, 100, 100}, 100, 100);
    for (uint32_t y = 0; y < 100; y++)
      for (uint32_t x = 0; x < 100; x++)
        for (int channel = 0; channel < 4; channel++)
          assert_true(abs(pixel_at(&upright, x, y)[channel] -
                          pixel_at(&turned, 99 - y, 99 - x)[channel]) <= 1);
    free(upright.data);
    free(turned.data);
  }
}

static void a_blur_turns_with_its_element(void **state) {
  (void)state;
  // A long, flat view, which is cut into chunks.
  const skr_pixels p = draw_transformed(
      load_snippet("<filter id='f' x='-99' y='-99' width='199' height='199'>"
                   "<feFlood flood-color='red'/><feMerge><feMergeNode/><feMergeNode "
                   "in='SourceAlpha'/></feMerge>"
                   "<feGaussianBlur stdDeviation='10 0'/></filter>"
                   "<rect x='-10' y='-10' width='20' height='20' filter='url(#f)' "
                   "transform='translate(700 50) rotate(45)'/>"),
      SKR_IDENTITY, 1500, 100);
  // 14 pixels along the blur a third of the square shows, and as far across it nothing does.
  assert_in_range(pixel_at(&p, 709, 59)[0], 195, 215);
  assert_int_equal(pixel_at(&p, 709, 40)[0], 255);
  for (uint32_t i = 0; i < 1500 * 100; i++)
    assert_int_equal(pixel_at(&p, i % 1500, i / 1500)[3], 255);
  free(p.data);
}

static void check_enlarged(skr_document *one, skr_document *copy) {
  const skr_pixels small = draw_unscaled(one);
  const skr_pixels large = draw_transformed(copy, skr_scaling(9, 9), 900, 900);
  for (uint32_t y = 0; y < 100; y++)
    for (uint32_t x = 0; x < 100; x++)
      for (int channel = 0; channel < 4; channel++)
        assert_true(abs(pixel_at(&small, x, y)[channel] -
                        pixel_at(&large, 9 * x + 4, 9 * y + 4)[channel]) <= 3);
  free(small.data);
  free(large.data);
}

// Beyond a deviation of 32 pixels, a source of one fill is drawn with larger ones.
static void a_wide_blur_is_a_narrow_one_enlarged(void **state) {
  (void)state;
  const char *blur = "<feGaussianBlur stdDeviation='15'/>";
  static const char fill[] = "<filter id='f' x='-2' y='-2' width='5' height='5'>%s</filter>"
                             "<circle cx='40' cy='55' r='30' fill='#c84' filter='url(#f)'/>";
  check_enlarged(filtered(blur), filtered(blur));
  check_enlarged(load_snippet(fill, blur), load_snippet(fill, blur));
}

// The input is a ramp, so the surface is a plane, with the same slope at any size.
static void lighting_keeps_its_relief_when_enlarged(void **state) {
  (void)state;
  static const char ramp[] =
      "<linearGradient id='g'><stop stop-opacity='0'/><stop offset='1'/></linearGradient>"
      "<filter id='f' color-interpolation-filters='sRGB'><feDiffuseLighting surfaceScale='12.75'>"
      "<feDistantLight elevation='90'/></feDiffuseLighting></filter>"
      "<rect width='25.5' height='25' fill='url(#g)' filter='url(#f)'/>";
  for (uint32_t scale = 1; scale <= 5; scale += 4) {
    const skr_pixels p = draw_transformed(load_snippet(ramp), skr_scaling(scale, scale), 100, 100);
    // The Sobel operator doubles the slope of 1/2. Lit from above, that has 255 / sqrt(2).
    assert_in_range(pixel_at(&p, 12 * scale, 12 * scale)[0], 177, 183);
    free(p.data);
  }
}

// In each case half of the pixels are black. Drawn with larger pixels, none would come out so.
static void a_wide_blur_keeps_the_tone_of_fine_content(void **state) {
  (void)state;
#define STRIPES "d='M-1500 0H1500' stroke='#000' stroke-width='3000' stroke-dasharray='1'"
#define PAPER "<rect x='-1500' y='-1500' width='3000' height='3000' fill='#fff'/>"
  static const struct {
    const char *content, *primitives;
    int gray, alpha;
  } cases[] = {
      {PAPER "<path " STRIPES "/>", "", 188, 255}, // half of white, in linear light
      {"<path " STRIPES " shape-rendering='crispEdges'/>", "", 0, 128},
      {"<path " STRIPES "/><path " STRIPES "/>", "", 0, 128},
      {"<path " STRIPES " opacity='.5'/>",
       "<feComponentTransfer><feFuncA type='discrete' tableValues='0 1 1'/></feComponentTransfer>",
       0, 128}};
  static const int deviations[] = {40, 130, 400};
  for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(deviations); i++) {
    const size_t at = i % COUNT_OF(cases);
    const skr_pixels p = draw_unscaled(
        load_snippet("<filter id='f' filterUnits='userSpaceOnUse' x='-1500' y='-1500' width='3000' "
                     "height='3000'>%s<feGaussianBlur stdDeviation='%d'/></filter>"
                     "<g filter='url(#f)'>%s</g>",
                     cases[at].primitives, deviations[i / COUNT_OF(cases)], cases[at].content));
    assert_true(abs(pixel_at(&p, 50, 50)[0] - cases[at].gray) <= 1);
    assert_true(abs(pixel_at(&p, 50, 50)[3] - cases[at].alpha) <= 1);
    free(p.data);
  }
}

static void dark_ramps_survive_linear_light(void **state) {
  (void)state;
  const char *ramp =
      "<linearGradient id='g'><stop/><stop offset='1' stop-color='#234'/></linearGradient>"
      "<filter id='f'><feColorMatrix type='saturate' values='1'/>"
      "<feConvolveMatrix order='1' kernelMatrix='1'/></filter>"
      "<rect width='100' height='100' fill='url(#g)'";
  assert_in_range(compare_and_free(draw_unscaled(load_snippet("%s/>", ramp)),
                                   draw_unscaled(load_snippet("%s filter='url(#f)'/>", ramp))),
                  0, 1);
}

static void extreme_filters_are_bounded_by_what_shows(void **state) {
  (void)state;
  static const struct {
    const char *primitives;
    int alpha;
  } cases[] = {
      {"<feFlood/>", 255},
      {"<feGaussianBlur stdDeviation='1e9'/>", 0},
      {"<feFlood/><feGaussianBlur stdDeviation='1e5 1'/>", 255},
      {"<feMorphology operator='dilate' radius='1e6'/>", 255},
      {"<feFlood/><feMorphology radius='1e7'/>", 255},
      {"<feFlood/><feMorphology radius='1e30'/>", 0},
      {"<feOffset dx='1e30'/>", 0},
      {"<feFlood x='0' y='0' width='1e8' height='1e8'/><feTile/><feOffset dx='50' dy='50'/>", 255},
      {"<feFlood/><feDisplacementMap scale='1e6'/>", 255},
      {"<feTurbulence baseFrequency='1e30' numOctaves='1e9'/><feComposite operator='arithmetic' "
       "k4='1e38'/>",
       255},
      {"<feDiffuseLighting surfaceScale='1e38'><feSpotLight x='1e38' "
       "specularExponent='1e38'/></feDiffuseLighting>",
       255},
  };
  const uint64_t limit = skr_context_limit(shared_context, SKR_LIMIT_MEMORY);
  expect(skr_context_set_limit(shared_context, SKR_LIMIT_MEMORY, (uint64_t)1 << 30));
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const skr_pixels p =
        draw_unscaled(load_snippet("<filter id='f' filterUnits='userSpaceOnUse' x='-1e9' y='-1e9' "
                                   "width='2e9' height='2e9'>%s</filter>" SHAPES,
                                   cases[i].primitives));
    for (uint32_t at = 0; at < 100 * 100; at++)
      if (pixel_at(&p, at % 100, at / 100)[3] != cases[i].alpha)
        fail_msg("%s: an alpha of %d", cases[i].primitives, pixel_at(&p, at % 100, at / 100)[3]);
    free(p.data);
  }
  expect(skr_context_set_limit(shared_context, SKR_LIMIT_MEMORY, limit));
}

// Draws with a context of its own, whose limits allow about `pixels` to be computed and stored. A
// stored pixel takes 16 bytes, and a pixel of noise some 30 units of work.
static void draw_within_limits(const char *primitives, uint32_t side, uint64_t pixels) {
  skr_context *outer = shared_context;
  shared_context = new_context(NULL, 1);
  expect(skr_context_set_limit(shared_context, SKR_LIMIT_MEMORY, 20 * pixels));
  expect(skr_context_set_limit(shared_context, SKR_LIMIT_WORK, 40 * pixels));
  const skr_pixels p = draw_transformed(
      load_snippet("<filter id='f' x='-999' y='-999' width='1999' height='1999'><feTurbulence "
                   "type='fractalNoise' baseFrequency='.1' result='noise'/>%s</filter>"
                   "<rect width='99' height='99' filter='url(#f)'/>",
                   primitives),
      SKR_IDENTITY, side, side);
  assert_true(pixel_at(&p, 0, 0)[3] > 0);
  free(p.data);
  skr_context_destroy(shared_context);
  shared_context = outer;
}

static void a_small_result_of_a_far_reaching_filter_is_cheap(void **state) {
  (void)state;
  static const struct {
    const char *primitives;
    uint64_t megapixels;
  } cases[] = {
      {"<feDisplacementMap scale='4800'/>", 3},
      {"<feDisplacementMap scale='-1e5'/><feComposite in2='noise'/>", 3},
      {"<feColorMatrix type='saturate' values='.5'/><feDisplacementMap in2='noise' scale='1400'/>",
       3},
      {"<feDisplacementMap scale='1400' result='a'/><feDisplacementMap in='noise' in2='noise' "
       "scale='1300'/><feComposite in2='a'/>",
       3},
      {"<feConvolveMatrix x='0' y='0' width='4800' height='4800' edgeMode='wrap' order='3' "
       "kernelMatrix='1 1 1 1 1 1 1 1 1'/>",
       12}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    draw_within_limits(cases[i].primitives, 1, cases[i].megapixels << 20);
    draw_within_limits(cases[i].primitives, 256, cases[i].megapixels << 20);
  }
}

// The map is constant, so the displacement is an offset by (1200, -1200). It reads its input with
// pixels of 4 x 4, and the edges of the shapes lie between those.
static void a_huge_displacement_lands_where_an_offset_does(void **state) {
  (void)state;
  static const char text[] =
      "<filter id='f' filterUnits='userSpaceOnUse' x='-4000' y='-4000' width='8000' height='8000' "
      "color-interpolation-filters='sRGB'>%s</filter><g filter='url(#f)'>"
      "<rect x='-4000' y='-4000' width='8000' height='8000' fill='#26a'/>"
      "<rect x='-1180' y='1212' width='40' height='52' fill='#c84'/></g>";
  const char *displace = "<feFlood flood-color='#40bf00'/><feDisplacementMap in='SourceGraphic' "
                         "scale='4818.9' xChannelSelector='R' yChannelSelector='G'/>";
  const skr_affine view = skr_translation(3, -5);
  const skr_pixels moved = draw_transformed(load_snippet(text, displace), view, 100, 100);
  assert_int_equal(pixel_at(&moved, 23, 7)[0], 0xcc);
  assert_int_equal(
      compare_and_free(
          moved,
          draw_transformed(load_snippet(text, "<feOffset dx='1200' dy='-1200'/>"), view, 100, 100)),
      0);
}

// The whole is large enough to be cut into regions, chunks and slices. The strips that it is
// compared with are not.
static void a_large_picture_has_no_seams(void **state) {
  (void)state;
  const char *glow = "<feGaussianBlur stdDeviation='.4'/><feComponentTransfer><feFuncA "
                     "type='linear' slope='2' intercept='.1'/></feComponentTransfer>";
  const skr_pixels whole = draw_transformed(filtered(glow), skr_scaling(18, 18), 1800, 1800);
  const skr_pixels column =
      draw_transformed(filtered(glow), (skr_affine){18, 0, 0, 18, -890, 0}, 20, 1800);
  const skr_pixels row =
      draw_transformed(filtered(glow), (skr_affine){18, 0, 0, 18, 0, -1070}, 1800, 20);
  assert_in_range(largest_difference(&whole, &column, 890, 0), 0, 1);
  assert_in_range(largest_difference(&whole, &row, 0, 1070), 0, 1);
  free(whole.data);
  free(column.data);
  free(row.data);
}

static void a_failed_allocation_leaks_nothing(void **state) {
  (void)state;
  static const char text[] =
      "<svg xmlns='http://www.w3.org/2000/svg'><filter id='f'><feDropShadow result='a'/>"
      "<feComponentTransfer><feFuncR type='table' tableValues='1 0'/></feComponentTransfer>"
      "<feImage href='#r'/><feBlend in2='a'/></filter><rect id='r' width='5' height='5'/>"
      "<rect width='20' height='20' transform='rotate(5)' filter='url(#f) sepia(1)'/></svg>";
  if (strcmp(skr_context_device(shared_context)->kind, "native") != 0)
    skip(); // each round would start a driver
  skr_status status = SKR_ERROR_MEMORY;
  for (size_t round = 1; status != SKR_OK; round++) {
    skr_context *context = new_context(NULL, 1);
    skr_memory_account *account = context->env.account;
    account->fail_at = account->allocations + round;
    skr_document *document = NULL;
    uint32_t pixels[24][24];
    status = skr_document_load(context, text, sizeof text - 1, NULL, &document);
    if (status == SKR_OK)
      status = skr_document_draw(context, document, &SKR_IDENTITY,
                                 &(skr_pixels){pixels, sizeof pixels[0], 24, 24, SKR_FORMAT_RGBA});
    assert_true(status == SKR_OK || status == SKR_ERROR_MEMORY);
    skr_document_destroy(document);
    destroy_without_a_leak(context, round);
  }
}

int run_planning_tests(void) {
  const struct CMUnitTest planning[] = {
      cmocka_unit_test(a_part_equals_the_crop_of_the_whole),
      cmocka_unit_test(a_mirrored_quarter_turn_only_moves_pixels),
      cmocka_unit_test(a_blur_turns_with_its_element),
      cmocka_unit_test(a_wide_blur_is_a_narrow_one_enlarged),
      cmocka_unit_test(a_wide_blur_keeps_the_tone_of_fine_content),
      cmocka_unit_test(lighting_keeps_its_relief_when_enlarged),
      cmocka_unit_test(dark_ramps_survive_linear_light),
      cmocka_unit_test(extreme_filters_are_bounded_by_what_shows),
      cmocka_unit_test(a_small_result_of_a_far_reaching_filter_is_cheap),
      cmocka_unit_test(a_huge_displacement_lands_where_an_offset_does),
      cmocka_unit_test(a_large_picture_has_no_seams),
      cmocka_unit_test(a_failed_allocation_leaks_nothing),
  };
  return cmocka_run_group_tests(planning, NULL, NULL);
}
