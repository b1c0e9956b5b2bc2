// Place and sort: each tile gets exactly the keys that land on it and are not hidden, in order.
#include "tests.h"

enum { RASTERS = 10, COLUMNS = 13, ROWS = 7, TILES = COLUMNS * ROWS };

typedef struct bucket {
  placed_key *items;
  size_t count;
} bucket;

static void place_slowly(const pool_copy *copy, raster_head head, place_command command,
                         bucket *buckets) {
  for (uint32_t i = 0; i < head.key_count; i++) {
    const uint32_t address = head.keys;
    const raster_key key = *(const raster_key *)take_words(copy, &head.keys, KEY_WORDS);
    for (int k = 0; k < key_length(key); k++) {
      const int x = key_column(key) + k + command.x, y = key_row(key) + command.y;
      if (x < command.clip.x0 || x >= command.clip.x1 || y < command.clip.y0 ||
          y >= command.clip.y1)
        continue;
      bucket *b = &buckets[y * COLUMNS + x];
      if (!key.line_count && command.layer & PLACE_OCCLUDES)
        b->count = 0;
      PUSH(b, placed_key_of(command.layer & PLACE_LAYER_MASK,
                            key.line_count ? address : PLACED_SOLID));
    }
  }
}

// Layers rise, with gaps, to the last one there is.
static place_command random_command(uint64_t *seed, size_t index, size_t count, bool occludes) {
  place_command command = {.raster = random_below(seed, RASTERS), .clip = {0, 0, COLUMNS, ROWS}};
  command.layer =
      (uint32_t)(PLACE_LAYER_MASK / count * (index + 1)) | (occludes ? PLACE_OCCLUDES : 0);
  if (index % 2) {
    command.x = (int16_t)(random_below(seed, 13) - 6);
    command.y = (int16_t)(random_below(seed, 9) - 4);
  }
  if (index % 3 == 1) {
    command.clip.x0 = (uint16_t)random_below(seed, COLUMNS);
    command.clip.y0 = (uint16_t)random_below(seed, ROWS);
    command.clip.x1 -= random_below(seed, COLUMNS - command.clip.x0);
    command.clip.y1 -= random_below(seed, ROWS - command.clip.y0);
  }
  return command;
}

// Frees the buckets. Returns the number of keys.
static size_t check_placement(skr_stages *stages, const place_command *commands, size_t count,
                              bucket *expected) {
  const uint32_t shift = stages->device->config.tile_shift;
  skr_placement placement = {0};
  pool_header header;
  for (bool replay = true; replay;) {
    assert_done(stages->context, skr_stages_begin(stages));
    assert_done(stages->context, skr_place(stages, commands, count, (COLUMNS << shift) - 1,
                                           ((ROWS - 1) << shift) + 1, &placement));
    assert_done(stages->context, skr_stages_check(stages, false, &header, &replay));
  }
  tile_bucket *tiles = read_buffer(stages, &placement.tiles, TILES * sizeof *tiles);
  placed_key *keys = read_buffer(stages, &placement.keys, placement.keys.size);
  size_t total = 0;
  for (int i = 0; i < TILES; i++) {
    assert_int_equal(tiles[i].count, expected[i].count);
    assert_true((tiles[i].start + tiles[i].count) * sizeof *keys <= placement.keys.size);
    for (size_t k = 0; k < expected[i].count; k++)
      assert_int_equal(keys[tiles[i].start + k], expected[i].items[k]);
    total += expected[i].count;
    free(expected[i].items);
  }
  assert_int_equal(header.placed_keys, total);
  free(keys);
  free(tiles);
  skr_placement_free(stages, &placement);
  return total;
}

// One command in `occluding` hides what is behind it; with 0 none does.
static size_t check_commands(skr_stages *stages, size_t count, uint32_t occluding, uint64_t seed) {
  const double side = 1 << stages->device->config.tile_shift;
  filling fillings[RASTERS] = {0};
  for (int i = 0; i < RASTERS; i++) {
    fillings[i].box = (tile_box){0, 0, COLUMNS + 4, ROWS + 4};
    figure_add_star(&fillings[i].fig, &seed, (skr_point){(2 + i) * side, 4 * side},
                    (0.3 + i * i / 4.0) * side, 6);
  }
  raster_head *heads = make_rasters(stages, fillings, RASTERS);
  pool_copy copy = copy_pool(stages);
  SKR_ARRAY(place_command) commands = {0};
  bucket expected[TILES] = {0};
  for (size_t i = 0; i < count; i++) {
    const bool occludes = occluding && random_below(&seed, occluding) == 0;
    PUSH(&commands, random_command(&seed, i, count, occludes));
    place_slowly(&copy, heads[commands.items[i].raster], commands.items[i], expected);
    commands.items[i].x *= (int32_t)side * PIXEL_UNITS; // so far it was in tiles
    commands.items[i].y *= (int32_t)side * PIXEL_UNITS;
  }
  const size_t total = check_placement(stages, commands.items, count, expected);
  for (int i = 0; i < RASTERS; i++)
    free(fillings[i].fig.items);
  free(commands.items);
  free_pool_copy(&copy);
  free(heads);
  return total;
}

static void keys_land_in_their_tiles_in_order(void **state) {
  (void)state;
  static const size_t counts[] = {40, 1, 2, 63, 64, 65, 300, 3000};
  for (int round = 0; round < rounds(3 * COUNT_OF(counts)); round++) {
    skr_stages *stages = open_stages(round % 2 ? 12 : 7);
    const uint32_t occluding = (uint32_t[]){8, 0, 1}[round % 3];
    assert_true(check_commands(stages, counts[round / 3], occluding, (uint64_t)round) > 0);
    close_stages(stages);
  }
}

// Under a memory limit the first guess at the keys is a sixteenth of that limit.
static void keys_that_lack_room_are_placed_again(void **state) {
  (void)state;
  skr_stages *stages = open_stages(10);
  assert_ok(skr_context_set_limit(stages->context, SKR_LIMIT_MEMORY, 4 << 20));
  assert_true(check_commands(stages, 2500, 0, 1) * sizeof(placed_key) > (4 << 20) / 16);
  assert_true(stages->needed_keys > 0);
  close_stages(stages);
}

int run_place_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(keys_land_in_their_tiles_in_order),
      cmocka_unit_test(keys_that_lack_room_are_placed_again),
  };
  return cmocka_run_group_tests_name("place", tests, NULL, NULL);
}
