// Paths: the pool holds their pages byte for byte, while it grows and while its blocks are reused.
#include "tests.h"

enum { BATCHES = 5, BATCH = 6 };

typedef struct batch {
  skr_path *paths[BATCH];
  uint32_t slots[BATCH];
} batch;

// Lengths lie around a page's, and around those of a few blocks of `block_shift`.
static void upload_batch(skr_stages *stages, batch *b, uint64_t *seed) {
  const uint32_t block_pages = (1U << stages->device->config.block_shift) / PAGE_WORDS;
  for (int i = 0; i < BATCH; i++) {
    const uint32_t pages = i % 3 ? 0 : SKR_MIN(block_pages, 16) * random_below(seed, 4);
    figure fig = {0};
    figure_add_random(&fig, seed, (skr_rect){0, 0, 99, 99}, "L",
                      (int)(25 * pages + random_below(seed, 56)), false);
    b->paths[i] = figure_path(shared_context, &fig);
    free(fig.items);
  }
  assert_done(stages->context, skr_upload_paths(stages, b->paths, BATCH, b->slots));
}

static void release_batch(skr_stages *stages, const batch *b) {
  for (int i = 0; i < BATCH; i++) {
    skr_handles_release(&stages->paths, &stages->pool, b->slots[i]);
    skr_path_release(b->paths[i]);
  }
}

static void check_batches(skr_stages *stages, const batch *batches) {
  pool_copy copy = copy_pool(stages);
  uint32_t *table =
      read_buffer(stages, &stages->paths.table, stages->paths.slots.count * sizeof(uint32_t));
  for (int i = 0; i < BATCHES * BATCH; i++) {
    const skr_path *path = batches[i / BATCH].paths[i % BATCH];
    uint32_t address = table[batches[i / BATCH].slots[i % BATCH]];
    for (size_t page = 0; page < path->page_count; page++) {
      const size_t bytes = SKR_MIN(path->page_bytes - page * PAGE_BYTES, PAGE_BYTES);
      assert_memory_equal(take_words(&copy, &address, (uint32_t)bytes / 4), &path->pages[page],
                          bytes);
    }
  }
  free(table);
  free_pool_copy(&copy);
}

static void pages_arrive_and_stay_whole(void **state) {
  (void)state;
  static const uint32_t shifts[] = {7, 8, 10, 14};
  uint64_t seed = 1;
  for (int round = 0; round < rounds(COUNT_OF(shifts)); round++) {
    skr_stages *stages = open_stages(shifts[round]);
    batch batches[BATCHES];
    for (int i = 0; i < BATCHES; i++)
      upload_batch(stages, &batches[i], &seed);
    uint64_t most_held = 0;
    for (int change = 0; change < 2 + rounds(100); change++) {
      batch *b = &batches[random_below(&seed, BATCHES)];
      most_held = SKR_MAX(most_held, stages->pool.live_blocks);
      release_batch(stages, b);
      upload_batch(stages, b, &seed);
      check_batches(stages, batches);
    }
    assert_true(stages->pool.block_count <= 4 * most_held + 16);
    for (int i = 0; i < BATCHES; i++)
      release_batch(stages, &batches[i]);
    assert_int_equal(stages->pool.live_blocks, 0);
    close_stages(stages);
  }
}

int run_path_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(pages_arrive_and_stay_whole)};
  return cmocka_run_group_tests_name("paths", tests, NULL, NULL);
}
