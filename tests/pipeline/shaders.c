// Gradients, images and patterns, against their colour at each pixel's centre.
#include "tests.h"

enum { SIDE = 48 };

typedef rgba (*shade)(const void *source, skr_point at);

// Fills the picture with the shader, which `to_pixels` places. Where the colour changes fast, any
// colour between those at a small step from the centre is right.
static void check_shader(skr_canvas *canvas, skr_shader shader, skr_affine to_pixels, shade oracle,
                         const void *source, int round) {
  skr_paint paint = paint_of((skr_color){1, 0, 1, round % 2 ? 0.6F : 1});
  paint.shader = shader;
  skr_canvas_fill_rect(canvas, (skr_rect){-900, -900, 900, 900}, &paint);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, SIDE);
  skr_affine inverse;
  assert_true(skr_invert(to_pixels, &inverse));
  for (int i = 0; i < SIDE * SIDE; i++) {
    const int x = i % SIDE, y = i / SIDE;
    rgba low = {{1, 1, 1, 1}}, high = {{0}};
    for (int k = 0; k < 9; k++) {
      const int across = k % 3 - 1, down = k / 3 - 1;
      const skr_point at = {x + 0.5 + 0.03 * across, y + 0.5 + 0.03 * down};
      const rgba color = rgba_times(oracle(source, skr_map_point(inverse, at)), paint.color.a);
      for (int c = 0; c < 4; c++) {
        low.c[c] = skr_min(low.c[c], color.c[c]);
        high.c[c] = skr_max(high.c[c], color.c[c]);
      }
    }
    for (int c = 0; c < 4; c++)
      low.c[c] = skr_clamp(pixel_at(&s, x, y)[c] / 255.0, low.c[c], high.c[c]);
    assert_pixel(&s, x, y, low, 2, round);
  }
  free(s.bytes);
}

static double spread_out(double t, skr_spread spread) {
  if (spread == SKR_SPREAD_PAD)
    return t;
  return spread == SKR_SPREAD_REPEAT ? t - floor(t) : 1 - fabs(t - 2 * floor(t / 2) - 1);
}

// ---- Gradients

// The last of the circles that passes through `at` and has a radius; NaN if none does.
static double radial_parameter(const skr_gradient *g, skr_point at) {
  const skr_point step = skr_subtract(g->end, g->start), p = skr_subtract(at, g->start);
  const double r = g->start_radius, growth = g->end_radius - r;
  const double a = skr_dot(step, step) - growth * growth, b = skr_dot(p, step) + r * growth;
  const double c = skr_dot(p, p) - r * r, root = sqrt(b * b - a * c);
  double best = NAN;
  for (int sign = -1; sign <= 1; sign += 2) {
    const double t = a == 0 ? c / (2 * b) : (b + sign * root) / a;
    if (r + t * growth >= 0 && !(t < best))
      best = t;
  }
  return best;
}

static double gradient_parameter(const skr_gradient *g, skr_point at) {
  const skr_point p = skr_subtract(at, g->start), span = skr_subtract(g->end, g->start);
  if (g->kind == SKR_GRADIENT_LINEAR)
    return skr_dot(p, span) / skr_dot(span, span);
  if (g->kind == SKR_GRADIENT_RADIAL)
    return radial_parameter(g, at);
  const double degrees = fmod(atan2(p.y, p.x) * 180 / SKR_PI + 360, 360);
  return (degrees - g->start_degrees) / (g->end_degrees - g->start_degrees);
}

static rgba in_mixing_space(const skr_gradient *g, skr_color color) {
  rgba mixed = {{color.r, color.g, color.b, color.a}};
  for (int i = 0; i < 3; i++) {
    const double c = mixed.c[i];
    if (g->linear_light)
      mixed.c[i] = c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
    mixed.c[i] *= g->premultiplied ? color.a : 1;
  }
  return mixed;
}

static rgba gradient_color(const void *source, skr_point at) {
  const skr_gradient *g = source;
  const double t = spread_out(gradient_parameter(g, at), g->spread);
  if (!isfinite(t))
    return (rgba){{0}};
  size_t next = 0;
  while (next < g->stop_count && g->stops[next].offset <= t)
    next++;
  const skr_stop *a = &g->stops[next - (next > 0)], *b = &g->stops[next - (next == g->stop_count)];
  const double share = a == b ? 0 : (t - a->offset) / (b->offset - a->offset);
  const rgba from = in_mixing_space(g, a->color), to = in_mixing_space(g, b->color);
  rgba color;
  for (int i = 3; i >= 0; i--) {
    double c = from.c[i] + (to.c[i] - from.c[i]) * share;
    if (i < 3 && g->premultiplied)
      c /= color.c[3];
    if (i < 3 && g->linear_light)
      c = c <= 0.0031308 ? c * 12.92 : 1.055 * pow(c, 1 / 2.4) - 0.055;
    color.c[i] = i < 3 ? c * color.c[3] : c;
  }
  return color;
}

// Gives the gradient stops, a spread, a colour space and a transform to suit the round.
static void check_gradient(skr_gradient gradient, int round) {
  static const size_t counts[] = {3, 2, 1, 5, 40};
  uint64_t seed = (uint64_t)round;
  skr_stop stops[40];
  gradient.stops = stops;
  gradient.stop_count = counts[round % 5];
  for (size_t i = 0; i < gradient.stop_count; i++) {
    const double place = ((double)i + random_between(&seed, 0, 0.7)) / (double)gradient.stop_count;
    stops[i] =
        (skr_stop){i == 3 ? stops[2].offset : (float)place, random_color(&seed, round % 4 == 1)};
  }
  gradient.spread = (skr_spread)(round % 3);
  gradient.premultiplied = round % 7 >= 5;
  gradient.linear_light = round % 7 == 4 || round % 7 == 5;
  gradient.transform = (skr_affine){1, 0.25, -0.5, 1.25, 0, 0};
  const skr_affine user = skr_concat(skr_translation(24, 24), skr_rotation(round * 30));
  skr_canvas *canvas = new_canvas();
  skr_shader shader = 0;
  skr_canvas_gradient(canvas, &gradient, &shader);
  skr_canvas_transform(canvas, &user);
  check_shader(canvas, shader, skr_concat(user, gradient.transform), gradient_color, &gradient,
               round);
}

// The picture shows a place where the colours change within 30 pixels, far from the gradient's
// start.
static void gradients_stay_smooth_at_any_zoom(void **state) {
  (void)state;
  for (int round = 0; round < rounds(4 * 3 * 3); round++) {
    const double zoom = (double[]){1e6, 1e8, 1e11}[round % 3];
    skr_gradient gradient = SKR_GRADIENT_INIT;
    gradient.kind = (skr_gradient_kind[]){SKR_GRADIENT_RADIAL, SKR_GRADIENT_RADIAL,
                                          SKR_GRADIENT_LINEAR, SKR_GRADIENT_SWEEP}[round / 9];
    gradient.spread = (skr_spread)(round / 3 % 3);
    gradient.end = round / 9 == 0 ? gradient.start : (skr_point){0.3, 0.1};
    gradient.end_radius = 1;
    const double far = gradient.spread == SKR_SPREAD_PAD ? 0.25 : 3.3;
    const skr_point place = {0.6 * far, 0.8 * far};
    const double t = spread_out(gradient_parameter(&gradient, place), gradient.spread);
    const skr_stop stops[] = {
        {t - 15 / zoom, {1, 0, 0, 1}}, {t, WHITE}, {t + 15 / zoom, {0, 0, 1, 1}}};
    gradient.stops = stops;
    gradient.stop_count = COUNT_OF(stops);
    gradient.transform = (skr_affine){zoom, 0, 0, zoom, 24 - place.x * zoom, 24 - place.y * zoom};
    skr_canvas *canvas = new_canvas();
    skr_shader shader = 0;
    skr_canvas_gradient(canvas, &gradient, &shader);
    check_shader(canvas, shader, gradient.transform, gradient_color, &gradient, round);
  }
}

static void linear_gradients_match_the_oracle(void **state) {
  (void)state;
  for (int round = 0; round < rounds(35); round++) {
    skr_gradient gradient = SKR_GRADIENT_INIT;
    const double scale = round % 8 == 7 ? 100 : 1; // a long one must not show steps
    gradient.start = (skr_point){-12 * scale, -3};
    gradient.end = (skr_point){9 * scale, 7};
    check_gradient(gradient, round);
  }
}

static void radial_gradients_match_the_oracle(void **state) {
  (void)state;
  // The start's x, y and radius, and the end's radius about (0, 0): a focus inside, centred, on the
  // circle and outside it; a ring; a shrinking circle; a tube; circles that touch.
  static const double circles[][4] = {{5, -3, 0, 16}, {0, 0, 0, 14}, {12, 0, 0, 12}, {15, 5, 1, 7},
                                      {2, 1, 6, 18},  {2, 0, 19, 3}, {-14, 3, 6, 6}, {3, 4, 5, 10}};
  for (int round = 0; round < rounds(6 * COUNT_OF(circles)); round++) {
    const double *circle = circles[round / 6];
    skr_gradient gradient = SKR_GRADIENT_INIT;
    gradient.kind = SKR_GRADIENT_RADIAL;
    gradient.start = (skr_point){circle[0], circle[1]};
    gradient.start_radius = circle[2];
    gradient.end_radius = circle[3];
    const bool repeats_endlessly = round / 6 == 2 || round / 6 == 7; // towards the shared tangent
    if (!repeats_endlessly || round % 3 == SKR_SPREAD_PAD)
      check_gradient(gradient, round);
  }
}

static void sweep_gradients_match_the_oracle(void **state) {
  (void)state;
  for (int round = 0; round < rounds(12); round++) {
    skr_gradient gradient = SKR_GRADIENT_INIT;
    gradient.kind = SKR_GRADIENT_SWEEP;
    gradient.start = (skr_point){2, -3};
    gradient.start_degrees = round < 4 ? 0 : 40;
    gradient.end_degrees = round < 4 ? 360 : 170;
    check_gradient(gradient, round);
  }
}

// ---- Images

typedef struct texture {
  shot pixels;
  skr_sampling sampling;
  skr_spread spread;
} texture;

// Nearest, tent, and Mitchell and Netravali's cubic.
static double tap_weight(skr_sampling sampling, double offset) {
  const double d = fabs(offset);
  if (sampling == SKR_SAMPLING_NEAREST)
    return offset > -0.5 && offset <= 0.5;
  if (sampling == SKR_SAMPLING_BILINEAR)
    return skr_max(1 - d, 0);
  if (d < 1)
    return (7 * d * d * d - 12 * d * d + 16.0 / 3) / 6;
  return d < 2 ? (-7.0 / 3 * d * d * d + 12 * d * d - 20 * d + 32.0 / 3) / 6 : 0;
}

static int texel_index(double centre, int size, skr_spread spread) {
  return (int)skr_clamp(spread_out(centre / size, spread) * size, 0, size - 1);
}

static rgba texture_color(const void *source, skr_point at) {
  const texture *t = source;
  rgba sum = {{0}};
  for (int i = 0; i < 16; i++) {
    const int column = i % 4, row = i / 4;
    const double x = floor(at.x - 1.5) + column + 0.5, y = floor(at.y - 1.5) + row + 0.5;
    const double weight = tap_weight(t->sampling, x - at.x) * tap_weight(t->sampling, y - at.y);
    const uint8_t *texel = pixel_at(&t->pixels, texel_index(x, t->pixels.width, t->spread),
                                    texel_index(y, t->pixels.height, t->spread));
    for (int c = 0; c < 4; c++)
      sum.c[c] += weight * texel[c] / 255;
  }
  for (int c = 3; c >= 0; c--)
    sum.c[c] = skr_clamp(sum.c[c], 0, c < 3 ? sum.c[3] : 1);
  return sum;
}

static shot random_pixels(int width, int height, bool opaque) {
  const shot s = new_shot(width, height);
  uint64_t seed = 1;
  for (int i = 0; i < width * height; i++) {
    const rgba color = premultiplied(random_color(&seed, opaque));
    for (int c = 0; c < 4; c++)
      s.bytes[4 * i + c] = (uint8_t)lround(color.c[c] * 255);
  }
  return s;
}

static skr_image *image_of(const shot *s) {
  const skr_pixels pixels = pixels_of(s);
  skr_image *image = NULL;
  assert_ok(skr_image_create(shared_context, &pixels, &image));
  return image;
}

// Frees the texture's pixels.
static void check_texture(texture t, skr_affine place, int round) {
  skr_image *image = image_of(&t.pixels);
  skr_canvas *canvas = new_canvas();
  skr_shader shader = 0;
  skr_canvas_image_shader(canvas, image, &place, t.sampling, t.spread, &shader);
  skr_image_release(image);
  check_shader(canvas, shader, place, texture_color, &t, round);
  free(t.pixels.bytes);
}

static void enlarged_images_match_the_oracle(void **state) {
  (void)state;
  for (int round = 0; round < rounds(18); round++) {
    const texture t = {random_pixels(round == 17 ? 1 : 5, 4, round >= 9), (skr_sampling)(round % 3),
                       (skr_spread)(round / 3 % 3)};
    const skr_affine place = {3.1, 1.2, -0.9, 4.3, 17, 9};
    check_texture(t, place, round);
  }
}

// The widths are less than a vector, about one, and more than a tile.
static void shifted_images_are_padded_repeated_and_reflected(void **state) {
  (void)state;
  static const int widths[] = {3, 11, 8, 37};
  for (int round = 0; round < rounds(12); round++) {
    const texture t = {random_pixels(widths[round / 3], 7, false), SKR_SAMPLING_NEAREST,
                       (skr_spread)(round % 3)};
    const skr_affine place = skr_translation(round - 4, 19);
    check_texture(t, place, round);
  }
}

static void an_image_at_its_own_size_is_copied(void **state) {
  (void)state;
  const shot source = random_pixels(37, 21, false);
  skr_image *image = image_of(&source);
  skr_canvas *canvas = new_canvas();
  skr_canvas_draw_image(canvas, image, (skr_rect){5, 14, 42, 35}, SKR_SAMPLING_BILINEAR);
  skr_image_release(image);
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, SIDE);
  assert_part(source, &s, 5, 14, 1, 0);
  assert_pixel(&s, 4, 20, (rgba){{0}}, 0, 0);
  assert_pixel(&s, 20, 35, (rgba){{0}}, 0, 0);
  free(s.bytes);
}

static void a_reduced_image_is_averaged(void **state) {
  (void)state;
  const shot stripes = new_shot(160, 160); // one column in four is white
  for (int i = 0; i < 160 * 160 * 4; i++)
    stripes.bytes[i] = i % 4 == 3 || i / 4 % 4 == 0 ? 255 : 0;
  skr_image *image = image_of(&stripes);
  for (int round = 0; round < rounds(6); round++) {
    const int width = (int[]){20, 13, 7}[round % 3];
    skr_canvas *canvas = new_canvas();
    skr_canvas_draw_image(canvas, image, (skr_rect){0, 0, width, 20},
                          round < 3 ? SKR_SAMPLING_BILINEAR : SKR_SAMPLING_BICUBIC);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, width, 20);
    for (int x = 0; x < width; x++)
      assert_pixel(&s, x, x, (rgba){{0.25, 0.25, 0.25, 1}}, 16, round);
    free(s.bytes);
  }
  skr_image_release(image);
  free(stripes.bytes);
}

// ---- Patterns

static void draw_motif(skr_canvas *canvas) {
  const figure fig = figure_parse("M1 2 L9 4.5 L3.5 12 Z");
  fill_box(canvas, (skr_rect){4, 3, 7, 6}, (skr_color){0, 0.6F, 0.2F, 1});
  fill_figure(canvas, &fig, SKR_FILL_NONZERO, (skr_color){0.8F, 0, 1, 0.6F});
  free(fig.items);
}

// The tile cuts the motif off on three sides.
static void a_pattern_repeats_its_tile_at_full_sharpness(void **state) {
  (void)state;
  const skr_rect tile = {2, 1, 8, 9};
  static const skr_affine places[] = {{2, 0, 0, 2, 1, 3},
                                      {1, 0, 0, 1, 0, 0},
                                      {5, 0, 0, 3, -7, 2},
                                      {0, 2, -2, 0, 9, 0},
                                      {40, 0, 0, 40, -150, -150}};
  for (int round = 0; round < rounds(COUNT_OF(places)); round++) {
    skr_canvas *canvas = new_canvas(), *plain = new_canvas();
    skr_fragment fragment = 0;
    skr_paint paint = paint_of(WHITE);
    skr_canvas_begin_fragment(canvas);
    draw_motif(canvas);
    skr_canvas_end_fragment(canvas, &fragment);
    skr_canvas_pattern(canvas, fragment, tile, &places[round], &paint.shader);
    skr_canvas_fill_rect(canvas, (skr_rect){0, 0, SIDE, SIDE}, &paint);
    for (int i = 0; i < 12 * 12; i++) {
      const int column = i % 12 - 3, row = i / 12 - 4;
      skr_canvas_save(plain);
      skr_canvas_transform(plain, &places[round]);
      skr_canvas_translate(plain, 6 * column, 8 * row);
      skr_canvas_clip_rect(plain, tile);
      draw_motif(plain);
      skr_canvas_restore(plain);
    }
    const shot expected = draw_canvas(plain, SKR_ANTIALIAS_AREA, SIDE, SIDE);
    assert_part(draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, SIDE), &expected, 0, 0, 3, round);
    free(expected.bytes);
  }
}

static void a_solid_tile_shows_no_seam_at_any_scale(void **state) {
  (void)state;
  static const double scales[] = {1.37, 0.01, 0.3, 7.77, 1000};
  const skr_color color = {0.2F, 0.4F, 0.8F, 1};
  for (int round = 0; round < rounds(15); round++) {
    const double scale = scales[round / 3];
    const bool turned = round % 3 == 1, spills = round % 3 == 2;
    const skr_affine place =
        skr_concat(skr_translation(20.3, 20.6),
                   skr_concat(skr_rotation(turned ? 33 : 0), skr_scaling(scale, scale)));
    skr_canvas *canvas = new_canvas();
    skr_fragment fragment = 0;
    skr_paint paint = paint_of(WHITE);
    skr_canvas_begin_fragment(canvas);
    fill_box(canvas, (skr_rect){0, 0, spills ? 6 : 5, 3}, color);
    skr_canvas_end_fragment(canvas, &fragment);
    skr_canvas_pattern(canvas, fragment, (skr_rect){0, 0, 5, 3}, &place, &paint.shader);
    skr_canvas_fill_rect(canvas, (skr_rect){0, 0, SIDE, SIDE}, &paint);
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
      assert_pixel(&s, i % SIDE, i / SIDE, premultiplied(color), 2, round);
    free(s.bytes);
  }
}

int run_shader_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(linear_gradients_match_the_oracle),
      cmocka_unit_test(radial_gradients_match_the_oracle),
      cmocka_unit_test(sweep_gradients_match_the_oracle),
      cmocka_unit_test(gradients_stay_smooth_at_any_zoom),
      cmocka_unit_test(enlarged_images_match_the_oracle),
      cmocka_unit_test(shifted_images_are_padded_repeated_and_reflected),
      cmocka_unit_test(an_image_at_its_own_size_is_copied),
      cmocka_unit_test(a_reduced_image_is_averaged),
      cmocka_unit_test(a_pattern_repeats_its_tile_at_full_sharpness),
      cmocka_unit_test(a_solid_tile_shows_no_seam_at_any_scale),
  };
  return cmocka_run_group_tests_name("shaders", tests, NULL, NULL);
}
