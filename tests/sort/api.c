// The public sort calls.
#include <skrender/context.h>
#include <skrender/sort.h>

#include "base/memory.h"
#include "support/test.h"

#include <string.h>

enum { KEYS = 100000 };

typedef struct fixture {
  skr_context *context;
  uint32_t keys[KEYS], values[KEYS], sorted_keys[KEYS], sorted_values[KEYS];
} fixture;

static int set_up(void **state) {
  fixture *made = *state = test_calloc(1, sizeof *made);
  uint64_t seed = 1;
  for (uint32_t i = 0; i < KEYS; i++) {
    made->keys[i] = UINT32_MAX - random_below(&seed, 1000);
    made->values[i] = i;
  }
  return skr_context_create(NULL, &made->context) != SKR_OK;
}

static int tear_down(void **state) {
  skr_context_destroy(((fixture *)*state)->context);
  test_free(*state);
  return 0;
}

// The values number the keys, so pairs that rise strictly are a permutation of the input.
static void assert_stably_sorted(const fixture *with, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++) {
    assert_in_range(with->sorted_values[i], first, end - 1);
    assert_int_equal(with->sorted_keys[i], with->keys[with->sorted_values[i]]);
    if (i > first)
      assert_true(with->sorted_keys[i - 1] < with->sorted_keys[i] ||
                  (with->sorted_keys[i - 1] == with->sorted_keys[i] &&
                   with->sorted_values[i - 1] < with->sorted_values[i]));
  }
}

static void keys_sort_in_place_and_out_of_place(void **state) {
  skr_context *context = ((fixture *)*state)->context;
  uint32_t narrow[] = {UINT32_MAX, 2, 0, UINT32_MAX, 1};
  assert_ok(skr_sort_u32(context, narrow, narrow, 5, NULL));
  assert_memory_equal(narrow, ((uint32_t[]){0, 1, 2, UINT32_MAX, UINT32_MAX}), sizeof narrow);

  const uint64_t wide[] = {UINT64_MAX, UINT64_C(1) << 32, 5};
  uint64_t sorted[] = {0, 0, 0, 42};
  assert_ok(skr_sort_u64(context, wide, sorted, 3, NULL));
  assert_memory_equal(sorted, ((uint64_t[]){5, UINT64_C(1) << 32, UINT64_MAX, 42}), sizeof sorted);
}

static void nothing_and_one_key_sort(void **state) {
  skr_context *context = ((fixture *)*state)->context;
  assert_ok(skr_sort_u32(context, NULL, NULL, 0, NULL));
  assert_ok(skr_sort_u64(context, NULL, NULL, 0, &(skr_sort_segments){(uint32_t[]){0, 0}, 1}));
  assert_ok(skr_sort_pairs(context, NULL, NULL, NULL, NULL, 0, NULL));
  uint32_t sorted[2] = {0};
  assert_ok(skr_sort_u32(context, (uint32_t[]){9, 8}, sorted, 1, NULL));
  assert_memory_equal(sorted, ((uint32_t[]){9, 0}), sizeof sorted);
  assert_ok(skr_sort_u32(context, (uint32_t[]){9, 8}, sorted, 2, &(skr_sort_segments){NULL, 0}));
  assert_memory_equal(sorted, ((uint32_t[]){9, 8}), sizeof sorted);
}

static void values_move_with_their_keys(void **state) {
  fixture *with = *state;
  assert_ok(skr_sort_pairs(with->context, with->keys, with->values, with->sorted_keys,
                           with->sorted_values, KEYS, NULL));
  assert_stably_sorted(with, 0, KEYS);

  uint32_t keys[] = {UINT32_MAX, UINT32_MAX, 3}, values[] = {UINT32_MAX, 1, 2};
  assert_ok(skr_sort_pairs(with->context, keys, values, keys, values, 3, NULL));
  assert_memory_equal(keys, ((uint32_t[]){3, UINT32_MAX, UINT32_MAX}), sizeof keys);
  assert_memory_equal(values, ((uint32_t[]){2, 1, UINT32_MAX}), sizeof values);
}

static const uint32_t offsets[] = {2, 2, 3, 50, 3000, 99000, 99997};
static const skr_sort_segments segments = {offsets, SKR_COUNT_OF(offsets) - 1};

static void short_and_long_segments_sort_each_by_itself(void **state) {
  fixture *with = *state;
  assert_ok(skr_sort_pairs(with->context, with->keys, with->values, with->sorted_keys,
                           with->sorted_values, KEYS, &segments));
  for (size_t i = 0; i < segments.count; i++)
    assert_stably_sorted(with, offsets[i], offsets[i + 1]);
  assert_memory_equal(with->sorted_values, ((uint32_t[]){0, 1}), 8);
  assert_memory_equal(with->sorted_values + 99997, ((uint32_t[]){99997, 99998, 99999}), 12);
}

static void assert_refused(skr_context *context, skr_status status, const char *cause) {
  assert_int_equal(status, SKR_ERROR_ARGUMENT);
  assert_non_null(strstr(skr_context_message(context), cause));
}

static void bad_arguments_are_named(void **state) {
  skr_context *context = ((fixture *)*state)->context;
  uint32_t keys[] = {3, 2, 1};
  assert_refused(context, skr_sort_u32(context, NULL, keys, 3, NULL), "NULL");
  assert_refused(context, skr_sort_pairs(context, keys, keys, keys, NULL, 3, NULL), "NULL");
  assert_refused(context, skr_sort_u32(context, keys, keys, (size_t)1 << 31, NULL), "at most");
  assert_refused(context, skr_sort_u32(context, keys, keys, 3, &(skr_sort_segments){NULL, 1}),
                 "offsets");
  const skr_sort_segments falling = {(uint32_t[]){0, 2, 1}, 2}, past = {(uint32_t[]){0, 4}, 1};
  assert_refused(context, skr_sort_u32(context, keys, keys, 3, &falling),
                 "segment 1 is from 2 to 1");
  assert_refused(context, skr_sort_u32(context, keys, keys, 3, &past), "segment 0 is from 0 to 4");
  assert_memory_equal(keys, ((uint32_t[]){3, 2, 1}), sizeof keys);
}

static void a_failed_sort_loses_no_key(void **state) {
  fixture *with = *state;
  memcpy(with->sorted_keys, with->keys, sizeof with->keys);
  memcpy(with->sorted_values, with->values, sizeof with->values);
  skr_memory_account *account = skr_env_of(with->context)->account;
  size_t failures = 0;
  for (;; failures++) {
    account->fail_at = account->allocations + 1 + failures;
    const skr_status status =
        skr_sort_pairs(with->context, with->sorted_keys, with->sorted_values, with->sorted_keys,
                       with->sorted_values, KEYS, &segments);
    if (status == SKR_OK)
      break;
    assert_int_equal(status, SKR_ERROR_MEMORY);
    assert_memory_equal(with->sorted_keys, with->keys, sizeof with->keys);
  }
  assert_true(failures >= 3);
  assert_stably_sorted(with, 3000, 99000);

  account->fail_at = 0;
  skr_context_cancel(with->context);
  assert_int_equal(skr_sort_u32(with->context, with->keys, with->values, KEYS, NULL),
                   SKR_ERROR_CANCELLED);
  assert_int_equal(with->values[5], 5);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(keys_sort_in_place_and_out_of_place),
      TEST(nothing_and_one_key_sort),
      TEST(values_move_with_their_keys),
      TEST(short_and_long_segments_sort_each_by_itself),
      TEST(bad_arguments_are_named),
      TEST(a_failed_sort_loses_no_key),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
