// Groups, clips, masks and blending. Each drawing goes to the canvas and to a sheet of doubles.
#include "tests.h"

enum { WIDTH = 100, HEIGHT = 70, PIXELS = WIDTH * HEIGHT };

typedef struct drawing {
  skr_canvas *canvas;
  uint64_t seed;
} drawing;

static rgba *new_sheet(void) {
  rgba *sheet = calloc(PIXELS, sizeof *sheet);
  if (!sheet)
    abort();
  return sheet;
}

// Frees the sheet.
static void assert_sheet(skr_canvas *canvas, rgba *sheet, double tolerance, int round) {
  const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, WIDTH, HEIGHT);
  for (int i = 0; i < PIXELS; i++)
    assert_pixel(&s, i % WIDTH, i / WIDTH, sheet[i], tolerance, round);
  free(s.bytes);
  free(sheet);
}

// From a part of one tile to the whole picture.
static figure random_star(uint64_t *seed) {
  static const double radii[] = {12, 30, 60, 120, 600};
  const double x = random_between(seed, 0, WIDTH), y = random_between(seed, 0, HEIGHT);
  figure fig = {0};
  figure_add_star(&fig, seed, (skr_point){x, y}, radii[random_below(seed, 5)], 5);
  return fig;
}

// A rectangle or an L on whole pixels. Clips have no soft edge here, since that may be applied to
// each shape under it or to all of them together.
static figure random_steps(uint64_t *seed) {
  const double x = floor(random_between(seed, -20, 50)), y = floor(random_between(seed, -20, 30));
  const double across = 10 + random_below(seed, 80), down = 10 + random_below(seed, 80);
  const double notch = random_below(seed, 2) ? 9 : 0;
  const skr_point corners[] = {
      {0, 0}, {across, 0}, {across, down - notch}, {notch, down - notch}, {notch, down}, {0, down}};
  figure fig = {0};
  for (int i = 0; i < (notch > 0 ? 6 : 4); i++)
    PUSH(&fig, (figure_step){i ? 'L' : 'M', {skr_add(corners[i], (skr_point){x, y})}, 1});
  return fig;
}

// Lays `color`, within the figure, over the sheet. `clip` may be NULL; its alpha counts.
static void paint_sheet(rgba *sheet, const figure *fig, skr_affine transform, skr_color color,
                        const rgba *clip) {
  const polyline line = figure_flatten(fig, transform, 1);
  const rgba source = premultiplied(color);
  for (int i = 0; i < PIXELS; i++) {
    const double area = fabs(polyline_area_in_pixel(&line, i % WIDTH, i / WIDTH));
    if (area > 1e-9)
      sheet[i] = composite(rgba_times(source, area * (clip ? clip[i].c[3] : 1)), sheet[i],
                           SKR_BLEND_NORMAL);
  }
  free(line.items);
}

static double mask_value(rgba color, skr_mask_mode mode) {
  if (mode == SKR_MASK_ALPHA || color.c[3] <= 0)
    return color.c[3];
  static const double weights[] = {0.2125, 0.7154, 0.0721};
  double sum = 0;
  for (int i = 0; i < 3; i++) {
    const double c = color.c[i] / color.c[3];
    const double linear = c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
    sum += weights[i] * (mode == SKR_MASK_LUMINANCE ? c : linear);
  }
  return sum * color.c[3];
}

static void add_nodes(drawing *d, rgba *sheet, const rgba *clip, skr_affine transform, int depth);

static void add_clip(drawing *d, rgba *sheet, const rgba *clip, skr_affine transform, int depth) {
  const figure fig = random_steps(&d->seed);
  rgba *inner = new_sheet();
  paint_sheet(inner, &fig, transform, WHITE, clip);
  skr_path *path = figure_path(shared_context, &fig);
  skr_canvas_save(d->canvas);
  skr_canvas_clip(d->canvas, path, SKR_FILL_NONZERO);
  add_nodes(d, sheet, inner, transform, depth);
  skr_canvas_restore(d->canvas);
  skr_path_release(path);
  free(inner);
  free(fig.items);
}

// Records a fragment, and fades the sheet by it.
static skr_fragment add_mask(drawing *d, rgba *sheet, skr_affine transform, skr_mask_mode mode,
                             int depth) {
  rgba *mask = new_sheet();
  skr_fragment fragment = 0;
  skr_canvas_begin_fragment(d->canvas);
  add_nodes(d, mask, NULL, transform, depth);
  skr_canvas_end_fragment(d->canvas, &fragment);
  for (int i = 0; i < PIXELS; i++)
    sheet[i] = rgba_times(sheet[i], mask_value(mask[i], mode));
  free(mask);
  return fragment;
}

static void add_group(drawing *d, rgba *sheet, const rgba *clip, skr_affine transform, int depth) {
  static const skr_blend blends[] = {SKR_BLEND_MULTIPLY,        SKR_BLEND_DIFFERENCE,
                                     SKR_BLEND_DESTINATION_OUT, SKR_BLEND_DESTINATION_OVER,
                                     SKR_BLEND_SOURCE_ATOP,     SKR_BLEND_XOR};
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.isolate = true;
  rgba *inner = new_sheet();
  skr_canvas_begin_group(d->canvas);
  add_nodes(d, inner, NULL, transform, depth);
  if (random_below(&d->seed, 4) == 0) {
    effects.clip_transform = skr_translation(3, -2);
    effects.clip =
        add_mask(d, inner, skr_concat(transform, effects.clip_transform), SKR_MASK_ALPHA, depth);
  }
  if (random_below(&d->seed, 3) == 0) {
    effects.mask_mode = (skr_mask_mode)random_below(&d->seed, 3);
    effects.mask_transform = (skr_affine){-1, 0, 0, 1, WIDTH, 0};
    effects.mask =
        add_mask(d, inner, skr_concat(transform, effects.mask_transform), effects.mask_mode, depth);
  }
  if (random_below(&d->seed, 2))
    effects.opacity = (float)random_between(&d->seed, 0.3, 1);
  if (random_below(&d->seed, 3) == 0)
    effects.blend = blends[random_below(&d->seed, COUNT_OF(blends))];
  skr_canvas_end_group(d->canvas, &effects);
  for (int i = 0; i < PIXELS; i++)
    sheet[i] = composite(rgba_times(inner[i], effects.opacity * (clip ? clip[i].c[3] : 1)),
                         sheet[i], effects.blend);
  free(inner);
}

// `transform` leads from the canvas's user space to the sheet.
static void add_nodes(drawing *d, rgba *sheet, const rgba *clip, skr_affine transform, int depth) {
  for (uint32_t count = 1 + random_below(&d->seed, 3); count; count--) {
    const uint32_t kind = random_below(&d->seed, depth ? 6 : 2);
    if (kind < 2) {
      const figure fig = random_below(&d->seed, 4) ? random_star(&d->seed) : random_steps(&d->seed);
      const skr_color color = random_color(&d->seed, kind);
      fill_figure(d->canvas, &fig, SKR_FILL_NONZERO, color);
      paint_sheet(sheet, &fig, transform, color, clip);
      free(fig.items);
    } else if (kind == 2) {
      add_clip(d, sheet, clip, transform, depth - 1);
    } else if (kind == 3) { // a group with no effect does not isolate
      skr_canvas_begin_group(d->canvas);
      skr_canvas_translate(d->canvas, -4, 5);
      add_nodes(d, sheet, clip, skr_concat(transform, skr_translation(-4, 5)), depth - 1);
      skr_canvas_end_group(d->canvas, NULL);
    } else {
      add_group(d, sheet, clip, transform, depth - 1);
    }
  }
}

static void random_trees_match_the_oracle(void **state) {
  (void)state;
  for (int round = 0; round < rounds(50); round++) {
    drawing d = {new_canvas(), (uint64_t)round};
    rgba *sheet = new_sheet();
    add_nodes(&d, sheet, NULL, SKR_IDENTITY, 0);
    add_group(&d, sheet, NULL, SKR_IDENTITY, (round + 2) % 3);
    add_nodes(&d, sheet, NULL, SKR_IDENTITY, 1 + round % 3);
    assert_sheet(d.canvas, sheet, 3, round);
  }
}

static void soft_clips_multiply_coverage(void **state) {
  (void)state;
  uint64_t seed = 2;
  for (int round = 0; round < rounds(30); round++) {
    skr_canvas *canvas = new_canvas();
    rgba *sheet = NULL;
    for (int i = 0, clips = 1 + (round + 1) % 3; i <= clips; i++) {
      const figure fig = random_star(&seed);
      const skr_color color = i < clips ? WHITE : random_color(&seed, round % 2);
      rgba *next = new_sheet();
      paint_sheet(next, &fig, SKR_IDENTITY, color, sheet);
      skr_path *path = figure_path(shared_context, &fig);
      if (i < clips)
        skr_canvas_clip(canvas, path, (skr_fill_rule)(i % 2));
      else
        fill_figure(canvas, &fig, SKR_FILL_NONZERO, color);
      skr_path_release(path);
      free(fig.items);
      free(sheet);
      sheet = next;
    }
    assert_sheet(canvas, sheet, 3, round);
  }
}

static void a_clip_rectangle_has_a_soft_edge(void **state) {
  (void)state;
  for (int round = 0; round < 2; round++) {
    const skr_affine transform = skr_rotation(10 * round);
    skr_canvas *canvas = new_canvas();
    skr_canvas_transform(canvas, &transform);
    skr_canvas_clip_rect(canvas, (skr_rect){20.25, 3.5, 70.75, 41.125});
    fill_box(canvas, (skr_rect){-100, -100, 200, 200}, WHITE);
    const figure fig = figure_parse("M20.25 3.5 L70.75 3.5 L70.75 41.125 L20.25 41.125");
    rgba *sheet = new_sheet();
    paint_sheet(sheet, &fig, transform, WHITE, NULL);
    assert_sheet(canvas, sheet, 2, round);
    free(fig.items);
  }
}

// The bars of the source are one group, or each a group of its own, which is blended in place. With
// a white sheet below, the backdrop is known to be opaque.
static void every_blend_mode_follows_its_formula(void **state) {
  (void)state;
  enum { COLORS = 16, BAR = 2, MODES = SKR_BLEND_XOR + 1 };
  skr_color colors[COLORS] = {{0, 0, 0, 1},          {1, 1, 1, 1}, {1, 0, 0, 1},
                              {0.4F, 0.4F, 0.4F, 1}, {0, 0, 0, 0}, {1, 1, 0, 0.6F}};
  uint64_t seed = 3;
  for (int i = 6; i < COLORS; i++)
    colors[i] = random_color(&seed, i % 2);
  for (int round = 0; round < MODES + rounds(2 * MODES); round++) {
    const bool apart = round >= MODES, on_sheet = round >= 2 * MODES;
    const rgba sheet = rgba_times(premultiplied(WHITE), on_sheet);
    skr_effects effects = SKR_EFFECTS_INIT;
    effects.blend = (skr_blend)(round % MODES);
    skr_canvas *canvas = new_canvas();
    skr_canvas_scale(canvas, BAR, BAR);
    if (on_sheet)
      fill_box(canvas, (skr_rect){-99, -99, 99, 99}, WHITE);
    for (int i = 0; i < COLORS; i++)
      fill_box(canvas, (skr_rect){i, 0, i + 1, COLORS}, colors[i]);
    for (int i = 0; i < COLORS; i++) {
      if (apart || i == 0)
        skr_canvas_begin_group(canvas);
      fill_box(canvas, (skr_rect){0, i, COLORS, i + 1}, colors[i]);
      if (apart || i == COLORS - 1)
        skr_canvas_end_group(canvas, &effects);
    }
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, COLORS * BAR, COLORS * BAR);
    for (int x = 0; x < s.width; x++) {
      const rgba backdrop = composite(premultiplied(colors[x / BAR]), sheet, SKR_BLEND_NORMAL);
      for (int y = 0; y < s.height; y++)
        assert_pixel(&s, x, y, composite(premultiplied(colors[y / BAR]), backdrop, effects.blend),
                     1, round);
    }
    free(s.bytes);
  }
}

// Each level has paint of its own, so each needs a place on the colour stack.
static void groups_nest_deeper_than_any_stack(void **state) {
  (void)state;
  static const int depths[] = {9, 2, 3, 4, 5, 8, 17, 33, 300};
  for (int round = 0; round < rounds(COUNT_OF(depths)); round++) {
    skr_color colors[300];
    uint64_t seed = 4;
    skr_canvas *canvas = new_canvas();
    for (int i = 0; i < depths[round]; i++) {
      skr_canvas_begin_group(canvas);
      fill_box(canvas, (skr_rect){i % 7, 0, 40, 20}, colors[i] = random_color(&seed, false));
    }
    skr_effects effects = SKR_EFFECTS_INIT;
    effects.opacity = 1 - 0.5F / (float)depths[round];
    for (int i = depths[round]; i-- > 0;) {
      effects.blend = i % 50 == 3 ? SKR_BLEND_MULTIPLY : SKR_BLEND_NORMAL;
      skr_canvas_end_group(canvas, &effects);
    }
    const shot s = draw_canvas(canvas, SKR_ANTIALIAS_AREA, 40, 20);
    for (int x = 0; x < 40; x++) {
      rgba color = {{0}};
      for (int i = depths[round]; i-- > 0;)
        color = rgba_times(composite(color, rgba_times(premultiplied(colors[i]), x >= i % 7),
                                     i % 50 == 2 ? SKR_BLEND_MULTIPLY : SKR_BLEND_NORMAL),
                           effects.opacity);
      assert_pixel(&s, x, x / 2, color, 1.5, round);
    }
    free(s.bytes);
  }
}

static void a_fragment_is_stamped_like_its_drawing(void **state) {
  (void)state;
  for (int round = 0; round < rounds(10); round++) {
    drawing d = {new_canvas(), 0}, spare = {new_canvas(), 0};
    rgba *sheet = new_sheet(), *unseen = new_sheet();
    skr_fragment fragment = 0;
    skr_canvas_translate(d.canvas, 1000, 0);
    skr_canvas_begin_fragment(d.canvas);
    d.seed = (uint64_t)round;
    add_nodes(&d, unseen, NULL, SKR_IDENTITY, 2);
    skr_canvas_end_fragment(d.canvas, &fragment);
    for (int i = 0; i < 3; i++) {
      const skr_affine place = {1, 0, 0, 1 - 2 * (i % 2), 11 * i, 60 * (i % 2)};
      skr_canvas_set_transform(d.canvas, &place);
      skr_canvas_draw_fragment(d.canvas, fragment);
      spare.seed = (uint64_t)round;
      add_nodes(&spare, sheet, NULL, place, 2);
    }
    skr_canvas_destroy(spare.canvas);
    free(unseen);
    assert_sheet(d.canvas, sheet, 3, round);
  }
}

int run_compositing_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_trees_match_the_oracle),
      cmocka_unit_test(soft_clips_multiply_coverage),
      cmocka_unit_test(a_clip_rectangle_has_a_soft_edge),
      cmocka_unit_test(every_blend_mode_follows_its_formula),
      cmocka_unit_test(groups_nest_deeper_than_any_stack),
      cmocka_unit_test(a_fragment_is_stamped_like_its_drawing),
  };
  return cmocka_run_group_tests_name("groups", tests, NULL, NULL);
}
