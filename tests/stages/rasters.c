// Rasters: read as kernels/formats/raster.h says, their keys and lines give every winding number.
#include "tests.h"

// What crossing the line on the way down to `p` adds to the winding.
static int crossing_above(skr_point from, skr_point to, skr_point p) {
  if ((from.x <= p.x) == (to.x <= p.x) ||
      skr_mix(from, to, (p.x - from.x) / (to.x - from.x)).y > p.y)
    return 0;
  return from.x < to.x ? 1 : -1;
}

// Returns false if an edge passes so near that rounding may decide.
static bool true_winding(const polyline *line, skr_point p, int *winding) {
  *winding = 0;
  for (const vertex *v = line->items; v < line->items + line->count; v++) {
    if (v->last)
      continue;
    const skr_point span = skr_subtract(v[1].at, v->at);
    const double t = skr_clamp(skr_dot(skr_subtract(p, v->at), span) / skr_dot(span, span), 0, 1);
    if (skr_norm(skr_subtract(p, skr_step(v->at, span, t))) < 0.02)
      return false;
    *winding += crossing_above(v->at, v[1].at, p);
  }
  return true;
}

static skr_point line_end(uint32_t word, int side) {
  assert_in_range(word & 0xffff, 0, side * PIXEL_UNITS);
  assert_in_range(word >> 16, 0, side * PIXEL_UNITS);
  return skr_times((skr_point){word & 0xffff, word >> 16}, 1.0 / PIXEL_UNITS);
}

// `p` is measured from the corner of the key's tile.
static int stored_winding(const pool_copy *copy, raster_key key, int side, skr_point p) {
  int winding = key.winding;
  for (uint32_t i = 0, address = key.lines; i < key.line_count; i++) {
    const uint32_t *words = take_words(copy, &address, LINE_WORDS);
    const skr_point from = line_end(words[0], side), to = line_end(words[1], side);
    winding += (to.y == 0 && to.x <= p.x) - (from.y == 0 && from.x <= p.x);
    winding += crossing_above(from, to, p);
  }
  return winding;
}

// The key of each tile of the box, row by row. A tile with none has one that is all zeros.
static raster_key *keys_by_tile(const pool_copy *copy, raster_head head, const filling *f) {
  const int columns = f->box.x1 - f->box.x0;
  raster_key *keys = calloc((size_t)columns * (f->box.y1 - f->box.y0), sizeof *keys);
  if (!keys)
    abort();
  for (uint32_t i = 0; i < head.key_count; i++) {
    const raster_key key = *(const raster_key *)take_words(copy, &head.keys, KEY_WORDS);
    assert_int_equal(is_even_odd(key.tile), f->even_odd);
    assert_in_range(key_row(key), f->box.y0, f->box.y1 - 1);
    assert_in_range(key_column(key), f->box.x0, f->box.x1 - 1);
    assert_in_range(key_length(key), 1, f->box.x1 - key_column(key));
    raster_key *tile = &keys[(key_row(key) - f->box.y0) * columns + key_column(key) - f->box.x0];
    for (int k = 0; k < key_length(key); k++) {
      assert_int_equal(key_length(tile[k]), 0);
      tile[k] = key;
    }
  }
  return keys;
}

// Returns how many of the points that it tried were inside.
static int check_raster(const pool_copy *copy, raster_head head, const filling *f, int side) {
  const polyline line = figure_flatten(&f->fig, SKR_IDENTITY, 1);
  const int columns = f->box.x1 - f->box.x0;
  raster_key *keys = keys_by_tile(copy, head, f);
  uint64_t seed = 1;
  int inside = 0;
  for (int i = 0; i < 12 * columns * (f->box.y1 - f->box.y0); i++) {
    const raster_key key = keys[i / 12];
    const int column = f->box.x0 + i / 12 % columns, row = f->box.y0 + i / 12 / columns;
    const double x = random_between(&seed, 0, side), y = random_between(&seed, 0, side);
    int winding = 0;
    if (!true_winding(&line, (skr_point){column * side + x, row * side + y}, &winding))
      continue;
    const bool filled = f->even_odd ? winding & 1 : winding;
    if (key.line_count ? stored_winding(copy, key, side, (skr_point){x, y}) != winding
                       : filled != (key_length(key) > 0))
      fail_msg("tile (%d, %d) does not have winding %d at (%g, %g)", column, row, winding, x, y);
    inside += filled;
  }
  free(keys);
  free(line.items);
  return inside;
}

// Frees the figures. Returns how many points were inside.
static int check_rasters(skr_stages *stages, const filling *fillings, size_t count) {
  raster_head *heads = make_rasters(stages, fillings, count);
  pool_copy copy = copy_pool(stages);
  int inside = 0;
  for (size_t i = 0; i < count; i++) {
    inside += check_raster(&copy, heads[i], &fillings[i], 1 << stages->device->config.tile_shift);
    free(fillings[i].fig.items);
  }
  free_pool_copy(&copy);
  free(heads);
  return inside;
}

static void keys_and_lines_give_every_winding(void **state) {
  (void)state;
  enum { COUNT = 16 };
  uint64_t seed = 1;
  for (int round = 0; round < rounds(24); round++) {
    skr_stages *stages = open_stages(round % 2 ? 12 : 7);
    const double side = 1 << stages->device->config.tile_shift;
    filling fillings[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
      filling *f = &fillings[i];
      const uint16_t x = (uint16_t)random_below(&seed, 4), y = (uint16_t)random_below(&seed, 4);
      f->box =
          (tile_box){x, y, x + 1 + random_below(&seed, i ? 7 : 70), y + 1 + random_below(&seed, 7)};
      f->even_odd = random_below(&seed, 2);
      const skr_rect box = skr_pixels_of(f->box, stages->device->config.tile_shift);
      figure_add_random(&f->fig, &seed, skr_rect_grow(box, i % 3 * side, i % 5 * side), "L",
                        2 + (int)random_below(&seed, 60), true);
      for (size_t k = 0; k < f->fig.count && i % 4 == 3; k++) { // onto the tiles' borders
        skr_point *p = f->fig.items[k].p;
        *p = (skr_point){floor(p->x / side) * side, floor(2 * p->y / side) * side / 2};
      }
    }
    assert_true(check_rasters(stages, fillings, COUNT) > 500);
    close_stages(stages);
  }
}

// Every line crosses every column, which is far more than the first guess allows for.
static void a_pool_that_runs_out_grows_and_replays(void **state) {
  (void)state;
  skr_stages *stages = open_stages(7);
  const double side = 1 << stages->device->config.tile_shift;
  filling f = {.box = {0, 0, 100, 2}, .even_odd = true};
  for (int i = 0; i < 200; i++)
    PUSH(&f.fig, (figure_step){i ? 'L' : 'M', {{i % 2 * 99.5 * side + 3, i * side / 101}}, 1});
  PUSH(&f.fig, (figure_step){.verb = 'Z'});
  assert_true(check_rasters(stages, &f, 1) > 500);
  assert_in_range(stages->context->stats.replays, 1, 2);
  close_stages(stages);
}

int run_raster_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(keys_and_lines_give_every_winding),
      cmocka_unit_test(a_pool_that_runs_out_grows_and_replays),
  };
  return cmocka_run_group_tests_name("rasters", tests, NULL, NULL);
}
