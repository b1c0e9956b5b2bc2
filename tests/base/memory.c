// The kinds of block that leave their pages untouched, and the call that touches them ahead.
#include "tests.h"

#include "base/memory.h"
#include "base/prefault.h"

#include <string.h>

enum { MIB = 1 << 20, DIRT = 0xa5 };

static int set_up(void **state) {
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.threads = 3;
  skr_context *context = NULL;
  assert_ok(skr_context_create(&options, &context));
  *state = skr_env_of(context);
  return 0;
}

static int tear_down(void **state) {
  skr_context_destroy(*state);
  return 0;
}

static size_t count_bytes(const unsigned char *bytes, size_t size, unsigned char value) {
  size_t count = 0;
  for (size_t i = 0; i < size; i++)
    count += bytes[i] == value;
  return count;
}

static void a_sparse_block_counts_in_full_against_the_limit(void **state) {
  skr_env *env = *state;
  const size_t before = env->account->in_use;
  env->limits[SKR_LIMIT_MEMORY] = 5 * (uint64_t)MIB;
  for (int reuses = 0; reuses < 2; reuses++) {
    env->reuses_memory = reuses;
    unsigned char *block = skr_alloc_sparse(env, 3, MIB);
    assert_non_null(block);
    memset(block, DIRT, 3 * (size_t)MIB);
    assert_null(skr_alloc_sparse(env, 3, MIB));
    assert_int_equal(skr_memory_failure(env), SKR_ERROR_LIMIT);
    assert_null(skr_alloc_sparse(env, SIZE_MAX / 2, 4));
    skr_free(block);
    assert_int_equal(env->account->in_use, before);
  }
}

// On the heap, a block would mostly get the memory of the one that was freed just before it.
static void a_lazily_zeroed_block_is_zero_and_can_be_resized(void **state) {
  skr_env *env = *state;
  env->zeroes_lazily = true;
  for (size_t size = 100000; size < MIB; size += 200001) {
    skr_free(memset(skr_alloc(env, size, 1), DIRT, size));
    unsigned char *block = skr_alloc_zeroed(env, size, 1);
    assert_int_equal(count_bytes(block, size, 0), size);
    const size_t resized = size % 2 ? size / 2 : size * 2, kept = SKR_MIN(size, resized);
    block = skr_realloc(env, memset(block, DIRT, size), resized, 1);
    assert_int_equal(count_bytes(block, kept, DIRT), kept);
    skr_free(block);
  }
}

static void prefaulting_changes_no_byte(void **state) {
  skr_env *env = *state;
  const size_t size = 7 * (size_t)MIB + 3;
  unsigned char *block = memset(skr_alloc(env, size, 1), DIRT, size);
  skr_prefault(env, block + 5, size - 5);
  assert_int_equal(count_bytes(block, size, DIRT), size);
  skr_free(block);
}

int run_memory_tests(void) {
#define WITH_CONTEXT(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
  const struct CMUnitTest tests[] = {WITH_CONTEXT(a_sparse_block_counts_in_full_against_the_limit),
                                     WITH_CONTEXT(a_lazily_zeroed_block_is_zero_and_can_be_resized),
                                     WITH_CONTEXT(prefaulting_changes_no_byte)};
  return cmocka_run_group_tests_name("memory", tests, NULL, NULL);
}
