// hsgen's stream, interpreted: the networks by the zero-one principle, and many configs.
#include "apps/hsgen/slab.h"
#include "base/env.h"
#include "interpreter.h"
#include "platforms/config.h"
#include "support/test.h"

#include <string.h>

// Input `batch` * 64 + b has bit `place` of that number in that place, as bit b of a word.
static uint64_t zeros_and_ones(uint32_t batch, uint32_t place) {
  if (place >= 6)
    return batch >> (place - 6) & 1 ? UINT64_MAX : 0;
  return ~(UINT64_MAX / ((UINT64_C(1) << (1U << place)) + 1));
}

// Sorted, place i has a one wherever the input has at least `count` - i of them.
static void assert_sorted_bits(const uint64_t *keys, uint32_t count, uint32_t batch) {
  uint64_t expected[HS_MAX_ROWS] = {0};
  for (uint32_t bit = 0; bit < 64; bit++)
    for (int ones = __builtin_popcount((batch << 6 | bit) & ((1U << count) - 1)); ones; ones--)
      expected[count - ones] |= UINT64_C(1) << bit;
  assert_memory_equal(keys, expected, count * sizeof *keys);
}

static void lane_networks_sort_all_zeros_and_ones(void **state) {
  (void)state;
  for (uint32_t rows = 2; rows <= 16; rows *= 2) {
    hs_stream stream = {0};
    const hs_slab slab = hs_declare_slab(&stream, rows);
    hs_sort_lanes(&slab);
    for (uint32_t batch = 0; batch * 64 < 1U << rows; batch++) {
      uint64_t keys[16];
      for (uint32_t place = 0; place < rows; place++)
        keys[place] = zeros_and_ones(batch, place);
      for (const hs_op *op = stream.ops + 1; op < stream.ops + stream.count; op++) {
        const uint64_t both = keys[op->row] & keys[op->from];
        keys[op->from] |= keys[op->row];
        keys[op->row] = both;
      }
      assert_sorted_bits(keys, rows, batch);
    }
    hs_stream_free(&stream);
  }
}

static hs_config config_of(sort_geometry geometry, hs_exchange exchange) {
  const hs_config config = {geometry, geometry.threads == 1 ? HS_EXCHANGE_VECTOR : exchange, 65536};
  char reason[256];
  if (!hs_config_check(&config, reason, sizeof reason))
    fail_msg("%s", reason);
  return config;
}

// These are so small that 17 keys reach every kind of merge.
static void whole_sorts_sort_all_zeros_and_ones(void **state) {
  (void)state;
  static const sort_geometry geometries[] = {{64, 2, 8, 1, 1, 1, 0},  {64, 4, 4, 1, 1, 1, 0},
                                             {64, 8, 2, 8, 1, 1, 0},  {64, 2, 1, 1, 3, 1, 0},
                                             {64, 2, 1, 1, 1, 2, 0},  {64, 2, 2, 6, 2, 2, 0},
                                             {64, 2, 1, 14, 1, 1, 0}, {64, 2, 1, 4, 1, 1, 256}};
  for (size_t i = 0; i < SKR_COUNT_OF(geometries); i++) {
    const hs_config config = config_of(geometries[i], HS_EXCHANGE_SHUFFLE);
    interpreter *machine = interpreter_create(&config, true);
    for (uint32_t count = 1; count <= 17; count++) {
      for (uint32_t batch = 0; batch * 64 < 1U << count; batch++) {
        uint64_t keys[17];
        for (uint32_t place = 0; place < count; place++)
          keys[place] = zeros_and_ones(batch, place);
        interpret(machine, &(sort_case){.keys = keys, .key_count = count, .count = count});
        assert_sorted_bits(keys, count, batch);
      }
    }
    interpreter_destroy(machine);
  }
}

static void sort_by_interpreting(const sorter *self, const sort_case *work) {
  interpret(self->state, work);
}

static void check_config(const hs_config *config, uint32_t longest) {
  const sorter subject = {config->geometry, sort_by_interpreting, interpreter_create(config, false),
                          longest, false};
  check_ranges(&subject);
  check_segments(&subject);
  interpreter_destroy(subject.state);
}

static void every_platform_sorts(void **state) {
  (void)state;
  for (size_t i = 0; skr_config_at(i); i++) {
    for (uint32_t bits = 32; bits <= 64; bits *= 2) {
      for (hs_kernels which = HS_FOR_SEGMENTS; which <= HS_FOR_ARRAYS; which++) {
        hs_config config;
        assert_true(hs_config_of_platform(skr_config_at(i)->name, bits, which, &config));
        check_config(&config, 2 * sort_block_keys(&config.geometry));
      }
    }
  }
}

static void random_configs_sort(void **state) {
  (void)state;
  uint64_t seed = 7;
  for (uint32_t round = 0; round < 48; round++) {
    const hs_exchange exchange = round % 3;
    const uint32_t lane_shift = 1 + random_below(&seed, exchange == HS_EXCHANGE_VECTOR ? 3 : 6);
    const uint32_t row_shift = random_below(&seed, 7 - lane_shift);
    const uint32_t slabs = 1 + random_below(&seed, lane_shift + row_shift > 4 ? 3 : 13);
    const sort_geometry geometry = {32U << round % 2,
                                    1U << lane_shift,
                                    1U << row_shift,
                                    exchange == HS_EXCHANGE_VECTOR ? 1 : slabs << lane_shift,
                                    1 + random_below(&seed, 5),
                                    1 + random_below(&seed, 5),
                                    random_below(&seed, 2048)};
    const hs_config config = config_of(geometry, exchange);
    check_config(&config, 768);
  }
}

static void the_widest_merges_sort(void **state) {
  (void)state;
  for (uint32_t scale = 1; scale <= 5; scale++) {
    const hs_config config =
        config_of((sort_geometry){32, 2, 1, 4, 6 - scale, scale, 0}, HS_EXCHANGE_SHUFFLE);
    check_config(&config, 512);
  }
}

static void impossible_configs_are_refused_with_the_reason(void **state) {
  (void)state;
  static const struct {
    hs_config config;
    const char *reason;
  } cases[] = {
      {{{16, 8, 8, 1, 1, 1, 0}, HS_EXCHANGE_VECTOR, 0}, "32 or 64 bits"},
      {{{32, 12, 8, 1, 1, 1, 0}, HS_EXCHANGE_VECTOR, 0}, "lanes merge in pairs"},
      {{{32, 8, 0, 1, 1, 1, 0}, HS_EXCHANGE_VECTOR, 0}, "keys per lane"},
      {{{32, 8, 8, 1, 0, 1, 0}, HS_EXCHANGE_VECTOR, 0}, "scales"},
      {{{32, 8, 8, 1, 1, 6, 0}, HS_EXCHANGE_VECTOR, 0}, "scales"},
      {{{32, 8, 8, 8, 1, 1, 0}, HS_EXCHANGE_VECTOR, 0}, "one thread"},
      {{{64, 16, 8, 1, 1, 1, 0}, HS_EXCHANGE_VECTOR, 0}, "512 bits"},
      {{{32, 32, 8, 48, 1, 1, 0}, HS_EXCHANGE_SHUFFLE, 0}, "whole teams"},
      {{{64, 32, 16, 512, 1, 1, 0}, HS_EXCHANGE_SHUFFLE, 32768}, "need 67592 bytes"},
      {{{64, 32, 16, 256, 1, 1, 0}, HS_EXCHANGE_LOCAL, 32768}, "need 35848 bytes"},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    char reason[256];
    assert_false(hs_config_check(&cases[i].config, reason, sizeof reason));
    assert_non_null(strstr(reason, cases[i].reason));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lane_networks_sort_all_zeros_and_ones),
      cmocka_unit_test(whole_sorts_sort_all_zeros_and_ones),
      cmocka_unit_test(every_platform_sorts),
      cmocka_unit_test(random_configs_sort),
      cmocka_unit_test(the_widest_merges_sort),
      cmocka_unit_test(impossible_configs_are_refused_with_the_reason),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
