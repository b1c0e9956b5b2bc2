// The image heap: blocks keep apart, and all room comes back.
#include "tests.h"

#include "stages/heap.h"

static void blocks_never_touch_and_all_room_comes_back(void **state) {
  (void)state;
  enum { BLOCKS = 40, LINE = 16, MAX_WORDS = 500 };
  skr_stages *stages = open_stages(10);
  skr_heap heap = {.device = stages->device, .budget = (size_t)4 * BLOCKS * MAX_WORDS};
  uint32_t offsets[BLOCKS] = {0}, words[BLOCKS] = {0};
  uint64_t seed = 1;
  for (int step = 0; step < 5000; step++) {
    const uint32_t i = random_below(&seed, BLOCKS);
    if (words[i]) {
      skr_heap_give_back(&heap, offsets[i], words[i]);
      words[i] = 0;
      continue;
    }
    words[i] = 1 + random_below(&seed, MAX_WORDS);
    assert_done(stages->context, skr_heap_take(&heap, words[i], &offsets[i]));
    assert_true(offsets[i] % LINE == 0 && offsets[i] >= LINE);
    assert_true((offsets[i] + words[i] + LINE) * sizeof(uint32_t) <= heap.buffer.size);
    for (uint32_t k = 0; k < BLOCKS; k++)
      assert_true(k == i || !words[k] || offsets[k] + words[k] + LINE <= offsets[i] ||
                  offsets[i] + words[i] + LINE <= offsets[k]);
  }
  for (uint32_t i = 0; i < BLOCKS; i++)
    if (words[i])
      skr_heap_give_back(&heap, offsets[i], words[i]);
  assert_true(heap.top == 0 && heap.gaps.count == 0);
  assert_int_equal(skr_heap_take(&heap, heap.budget + 1, offsets), SKR_ERROR_MEMORY);
  skr_heap_free(&heap);
  close_stages(stages);
}

int run_heap_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_never_touch_and_all_room_comes_back)};
  return cmocka_run_group_tests_name("heap", tests, NULL, NULL);
}
