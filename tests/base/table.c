// The hash table, against an array of flags.
#include "tests.h"

#include "base/table.h"

#include <skrender/context.h>

static void keys_are_found_until_they_are_removed(void **state) {
  (void)state;
  enum { KEYS = 300 };
  skr_context *context = NULL;
  assert_ok(skr_context_create(NULL, &context));
  skr_table table = {0};
  uint32_t keys[KEYS], count = 0;
  bool present[KEYS] = {0};
  for (uint32_t i = 0; i < KEYS; i++)
    keys[i] = i;
  uint64_t seed = 1;
  for (int step = 0; step < 5000; step++) {
    const uint32_t i = random_below(&seed, KEYS);
    if (present[i])
      skr_table_remove(&table, SKR_KEY_OF(keys[i]));
    else
      assert_ok(skr_table_add_number(skr_env_of(context), &table, SKR_KEY_OF(keys[i]), i + 1));
    count = present[i] ? count - 1 : count + 1;
    present[i] = !present[i];
    assert_int_equal(table.count, count);
    for (uint32_t key = 0; key < KEYS; key++)
      assert_int_equal(skr_table_get_number(&table, SKR_KEY_OF(key)), present[key] ? key + 1 : 0);
  }
  skr_free(table.slots);
  skr_context_destroy(context);
}

int run_table_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(keys_are_found_until_they_are_removed)};
  return cmocka_run_group_tests_name("table", tests, NULL, NULL);
}
