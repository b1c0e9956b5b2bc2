// Draws each primitive, and random graphs of them, and compares every pixel with the oracle's.
#include "filter/oracle.h"
#include "filter/suite.h"

#include <skrender/picture.h>

#include <math.h>
#include <stdlib.h>

enum { MAX_PRIMITIVES = 48 };

typedef uint8_t picture_bytes[IMAGE_HEIGHT][IMAGE_WIDTH][4];

static const skr_rect usual_region = {3, 2, 71, 55};

// A simulator draws only the top left part.
static uint32_t width(void) {
  return on_simulator() ? 37 : IMAGE_WIDTH;
}

static uint32_t height(void) {
  return on_simulator() ? 18 : IMAGE_HEIGHT;
}

// Overlapping boxes, some translucent, with empty space around them.
static void draw(const skr_filter *filter, uint32_t columns, uint32_t rows, picture_bytes bytes) {
  static const struct {
    skr_rect box;
    skr_color color;
  } boxes[] = {{{1, 8.5, 30.25, 30}, {0.9F, 0.2F, 0.1F, 1}},
               {{20.5, 15, 47, 41.75}, {0.1F, 0.6F, 0.9F, 0.62F}},
               {{12, 33, 38, 36}, {1, 1, 0.3F, 0.85F}},
               {{33, 4, 35, 57}, {0.2F, 0.25F, 0.2F, 1}}};
  skr_canvas *canvas = NULL;
  skr_picture *picture = NULL;
  expect(skr_canvas_create(shared_context, &canvas));
  skr_canvas_begin_group(canvas);
  for (size_t i = 0; i < COUNT_OF(boxes); i++) {
    skr_paint paint = SKR_PAINT_INIT;
    paint.color = boxes[i].color;
    skr_canvas_fill_rect(canvas, boxes[i].box, &paint);
  }
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.filter = filter;
  skr_canvas_end_group(canvas, &effects);
  expect(skr_canvas_finish(canvas, &picture));
  expect(skr_picture_draw(
      shared_context, picture, NULL,
      &(skr_pixels){bytes, sizeof bytes[0], columns, rows, SKR_FORMAT_RGBA_PREMULTIPLIED}));
  skr_picture_release(picture);
  skr_canvas_destroy(canvas);
}

// Indexed by skr_filter_input: the first is unused, and the second stays transparent.
static oracle_image results[SKR_FILTER_SOURCE + 1 + MAX_PRIMITIVES];

static int draw_source(void **state) {
  (void)state;
  picture_bytes bytes;
  draw(NULL, IMAGE_WIDTH, IMAGE_HEIGHT, bytes);
  for (int y = 0; y < IMAGE_HEIGHT; y++)
    for (int x = 0; x < IMAGE_WIDTH; x++)
      for (int i = 0; i < 4; i++)
        results[SKR_FILTER_SOURCE].at[y][x].c[i] = bytes[y][x][i] / 255.0;
  return 0;
}

// How many pixels differ from the oracle's by more than `tolerance` of 255.
static int count_wrong(const primitive *list, size_t count, double tolerance) {
  skr_filter_builder *builder = NULL;
  skr_filter *filter = NULL;
  expect(skr_filter_builder_create(shared_context, &builder));
  for (const primitive *p = list; p < list + count; p++) {
    expect(add_primitive(builder, p));
    compute_primitive(p, &results[p->step.input], &results[p->step.second],
                      &results[skr_filter_builder_last(builder)]);
  }
  const oracle_image *expected = &results[skr_filter_builder_last(builder)];
  expect(skr_filter_builder_finish(builder, &filter));
  picture_bytes bytes;
  draw(filter, width(), height(), bytes);
  skr_filter_release(filter);
  skr_filter_builder_destroy(builder);
  int wrong = 0;
  for (uint32_t y = 0; y < height(); y++)
    for (uint32_t x = 0; x < width(); x++) {
      double most = 0;
      for (int i = 0; i < 4; i++)
        most = fmax(most, fabs(bytes[y][x][i] - 255 * expected->at[y][x].c[i]));
      wrong += most > tolerance;
    }
  return wrong;
}

static skr_filter_step step_of(skr_filter_input input, skr_filter_input second, bool linear) {
  return (skr_filter_step){input, second, usual_region, linear};
}

// Checks one primitive in sRGB and in linearRGB. Its second input is the source, shifted.
static void check(primitive p, double tolerance, int max_wrong) {
  for (int linear = on_simulator(); linear < 2; linear++) {
    p.step = step_of(SKR_FILTER_SOURCE, SKR_FILTER_SOURCE + 1, linear);
    const primitive list[] = {
        {OFFSET, step_of(SKR_FILTER_SOURCE, SKR_FILTER_NOTHING, false), .k = {9, 6}}, p};
    const int wrong = count_wrong(list, 2, tolerance);
    if (wrong > max_wrong)
      fail_msg("kind %d with %g, %g, in space %d: %d wrong pixels", p.kind, p.k[0], p.k[1], linear,
               wrong);
  }
}

// A simulator checks only the first of the list.
static void check_each(const primitive *list, size_t count, double tolerance, int max_wrong) {
  for (size_t i = 0; i < (on_simulator() ? 1 : count); i++)
    check(list[i], tolerance, max_wrong);
}

static void colours_change_by_the_formulas(void **state) {
  (void)state;
  static const double values[] = {0.9, 0.1, 1.3, 0.4, -0.2, 0.7, 0.5};
  const primitive list[] = {
      {TRANSFER, .functions = {{SKR_TRANSFER_TABLE, values, .value_count = 4},
                               {SKR_TRANSFER_DISCRETE, values, .value_count = 7},
                               {SKR_TRANSFER_POWER, .factor = 1.2, .exponent = 2.5, .offset = 0.1},
                               {SKR_TRANSFER_POWER, .factor = 0.9, .exponent = 0.4}}},
      {TRANSFER, .functions = {[3] = {SKR_TRANSFER_TABLE, values, .value_count = 1}}},
      {FLOOD, .k = {0.2, 0.5, 0.8, 0.7}},
      {MATRIX, .k = {0.5, 0.3, 0, 0, 0.1, -1, 0, 0, 0, 1, 0, 2, 0.2, -0.3, 0, 0.2, 0, 0, 0.5, 0.1}},
      {MATRIX, .k = {[15] = 0.2, 0.7, 0.1}},
  };
  check_each(list, COUNT_OF(list), 1, 0);
}

static void inputs_join_by_the_formulas(void **state) {
  (void)state;
  const primitive list[] = {{MULTIPLY, .k = {0}},
                            {ARITHMETIC, .k = {0.7, 0.4, -0.3, 0.1}},
                            {ARITHMETIC, .k = {1, 0, 0, 0}},
                            {ARITHMETIC, .k = {0, -1, 1, 0}}};
  check_each(list, COUNT_OF(list), 1, 0);
  for (int operation = on_simulator() ? SKR_COMPOSITE_LIGHTER : 0;
       operation <= SKR_COMPOSITE_LIGHTER; operation++)
    check((primitive){COMPOSITE, .k = {operation}}, 1, 0);
}

static void pixels_move(void **state) {
  (void)state;
  const primitive list[] = {{TILE, .k = {25, 12, 38, 35}},
                            {TILE, .k = {-20, -7, 40, 40}},
                            {OFFSET, .k = {-13, 21}},
                            {DISPLACE, .k = {-8.6, 31.4, SKR_CHANNEL_ALPHA, SKR_CHANNEL_ALPHA}}};
  check_each(list, COUNT_OF(list), 1, 0);
  check((primitive){DISPLACE, .k = {17.2, 9.4, SKR_CHANNEL_RED, SKR_CHANNEL_BLUE}}, 1, 0);
}

static void blurs_follow_the_boxes_of_the_specification(void **state) {
  (void)state;
  static const double deviations[][2] = {{4.5, 1.2}, {0.6, 0.8}, {2, 3.9}, {0, 6},
                                         {7, 0},     {9, 17},    {40, 35}};
  for (size_t i = 0; i < (on_simulator() ? 1 : COUNT_OF(deviations)); i++)
    check((primitive){BLUR, .k = {deviations[i][0], deviations[i][1]}}, 3, 0);
}

static void morphology_is_exact(void **state) {
  (void)state;
  const primitive list[] = {{DILATE, .k = {3, 2}}, {DILATE, .k = {0, 40}}, {DILATE, .k = {21, 0}},
                            {ERODE, .k = {1, 1}},  {ERODE, .k = {8, 3}},   {ERODE, .k = {0, 14}}};
  check_each(list, COUNT_OF(list), 1, 0);
}

static void convolutions_heed_targets_and_edges(void **state) {
  (void)state;
  uint64_t seed = 3;
  double weights[35];
  for (size_t i = 0; i < COUNT_OF(weights); i++)
    weights[i] = random_between(&seed, -0.4, 1);
  for (uint32_t i = 0; i < (on_simulator() ? 1 : 12); i++) {
    const bool large = i < 6;
    const skr_convolution c = {.weights = weights,
                               .columns = large ? 7 : 2,
                               .rows = large ? 5 : 3,
                               .target_x = i % 2,
                               .target_y = i % 3,
                               .divisor = large ? 9 : 2,
                               .bias = i % 4 == 1 ? 0.2 : 0,
                               .edge_mode = i % 3,
                               .preserve_alpha = i % 2};
    check((primitive){CONVOLVE, .k = {i}, .convolution = c}, 1, 0);
  }
}

static void three_lights_shine_on_two_surfaces(void **state) {
  (void)state;
  for (int i = on_simulator() ? 5 : 0; i < 6; i++) {
    skr_lighting l = {.specular = i % 2,
                      .surface_scale = 3,
                      .constant = 1.2,
                      .shininess = 7.5,
                      .color = {1, 0.7F, 0.4F, 1},
                      .light = i / 2,
                      .azimuth = 130,
                      .elevation = 35,
                      .position = {20, 10, 25},
                      .points_at = {35, 30, 0},
                      .focus = 2.5,
                      .cone_degrees = 90};
    check((primitive){LIGHT, .k = {i}, .lighting = l}, 1, 0);
    // The oracle's cone has a hard edge, so a ring of pixels may differ, but not the disc in it.
    l.cone_degrees = 20;
    if (l.light == SKR_LIGHT_SPOT)
      check((primitive){LIGHT, .k = {i, 20}, .lighting = l}, 1, 200);
  }
}

static void turbulence_is_that_of_the_specification(void **state) {
  (void)state;
  for (uint32_t i = on_simulator() ? 3 : 0; i < 4; i++) {
    const skr_turbulence noise = {
        {0.031 + 0.1 * i, 0.07}, 1 + i, 7 - 5 * (int32_t)i, i % 2, i >= 2};
    check((primitive){TURBULENCE, .k = {i}, .turbulence = noise}, 1, 0);
  }
}

// Chooses only among primitives that do not amplify rounding errors much.
static primitive random_primitive(uint64_t *seed, skr_filter_input last) {
  static const primitive_kind kinds[] = {FLOOD,  MATRIX, COMPOSITE, COMPOSITE, COMPOSITE, MULTIPLY,
                                         OFFSET, OFFSET, TILE,      DILATE,    ARITHMETIC};
  primitive p = {kinds[random_below(seed, COUNT_OF(kinds))],
                 .step = step_of(last, SKR_FILTER_SOURCE + random_below(seed, last - 1),
                                 random_below(seed, 2))};
  if (random_below(seed, 3) == 0) {
    p.step.input = p.step.second;
    p.step.second = last;
  }
  if (random_below(seed, 3) == 0)
    p.step.region =
        (skr_rect){random_below(seed, 30), random_below(seed, 25),
                   IMAGE_WIDTH - random_below(seed, 30), IMAGE_HEIGHT - random_below(seed, 25)};
  for (int i = 0; i < 20; i++)
    p.k[i] = p.kind == MATRIX && i >= 15 && i != 18 ? 0 : random_between(seed, 0.1, 0.9);
  for (int i = 0; i < 4; i++) {
    if (p.kind == OFFSET)
      p.k[i] = (int)random_below(seed, 31) - 15;
    if (p.kind == TILE)
      p.k[i] = random_below(seed, 25) + (i < 2 ? 0 : 26);
    if (p.kind == COMPOSITE || p.kind == DILATE)
      p.k[i] = random_below(seed, 6);
  }
  return p;
}

// This tests the planner: sharing, fusing, cropping and the conversions between colour spaces.
static void random_graphs_agree_with_the_oracle(void **state) {
  (void)state;
  for (uint64_t round = 1; round <= (on_simulator() ? 2 : 60); round++) {
    uint64_t seed = round;
    primitive list[MAX_PRIMITIVES];
    const uint32_t count = round % 10 ? 2 + random_below(&seed, 9) : MAX_PRIMITIVES;
    for (uint32_t i = 0; i < count; i++)
      list[i] = random_primitive(&seed, SKR_FILTER_SOURCE + i);
    const int wrong = count_wrong(list, count, 1.5);
    if (wrong)
      fail_msg("graph %d has %d wrong pixels", (int)round, wrong);
  }
}

// Each step composites all earlier ones over a new input, which soon needs more stack than a
// program has.
static void deep_graphs_are_cut_into_programs(void **state) {
  (void)state;
  primitive list[MAX_PRIMITIVES];
  const uint32_t count = on_simulator() ? 10 : MAX_PRIMITIVES;
  for (uint32_t i = 0; i < count; i += 2) {
    list[i] =
        (primitive){OFFSET, step_of(SKR_FILTER_SOURCE, SKR_FILTER_NOTHING, false), .k = {i, i % 7}};
    list[i + 1] =
        (primitive){COMPOSITE, step_of(SKR_FILTER_SOURCE + i, SKR_FILTER_SOURCE + i + 1, true),
                    .k = {SKR_COMPOSITE_OVER}};
  }
  assert_int_equal(count_wrong(list, count, 1), 0);
}

static void the_builder_refuses_what_it_cannot_draw(void **state) {
  (void)state;
  const skr_filter_step plain = SKR_FILTER_STEP_INIT;
  const primitive wrong[] = {{BLUR, plain, .k = {-1, 1}},
                             {OFFSET, plain, .k = {NAN, 0}},
                             {COMPOSITE, plain, .k = {SKR_COMPOSITE_LIGHTER + 1}},
                             {CONVOLVE, plain, .convolution = SKR_CONVOLUTION_INIT},
                             {OFFSET, step_of(SKR_FILTER_SOURCE + 1, 0, false), .k = {1, 1}}};
  skr_filter_builder *builder = NULL;
  expect(skr_filter_builder_create(shared_context, &builder));
  for (size_t i = 0; i < COUNT_OF(wrong); i++) {
    skr_filter *filter = NULL;
    assert_int_equal(add_primitive(builder, &wrong[i]), SKR_ERROR_ARGUMENT);
    assert_int_equal(skr_filter_blur(builder, NULL, 1, 1), SKR_ERROR_ARGUMENT);
    assert_int_equal(skr_filter_builder_finish(builder, &filter), SKR_ERROR_ARGUMENT);
    assert_null(filter);
  }
  skr_filter_builder_destroy(builder);
}

int run_primitive_tests(void) {
  const struct CMUnitTest primitives[] = {
      cmocka_unit_test(colours_change_by_the_formulas),
      cmocka_unit_test(inputs_join_by_the_formulas),
      cmocka_unit_test(pixels_move),
      cmocka_unit_test(blurs_follow_the_boxes_of_the_specification),
      cmocka_unit_test(morphology_is_exact),
      cmocka_unit_test(convolutions_heed_targets_and_edges),
      cmocka_unit_test(three_lights_shine_on_two_surfaces),
      cmocka_unit_test(turbulence_is_that_of_the_specification),
      cmocka_unit_test(random_graphs_agree_with_the_oracle),
      cmocka_unit_test(deep_graphs_are_cut_into_programs),
      cmocka_unit_test(the_builder_refuses_what_it_cannot_draw),
  };
  return cmocka_run_group_tests(primitives, draw_source, NULL);
}
