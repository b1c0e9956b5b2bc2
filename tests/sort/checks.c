#include "checks.h"

#include "support/test.h"

#include <skrender/context.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { RANDOM, ASCENDING, DESCENDING, EQUAL, NEAR_PADDING, SPLIT_WORDS, LAST_IS_LEAST, PATTERNS };
enum { MAX_COUNTS = 256, SHORT_SEGMENTS = 40, MARGIN = 3 };

bool open_test_device(const char *device, const char *config, skr_context **context) {
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.device = device;
  options.config = config;
  assert_ok(skr_context_create(&options, context));
  const skr_status status = skr_context_open(*context);
  if (status == SKR_OK)
    return true;
  const char *message = skr_context_message(*context);
  if (status != SKR_ERROR_MISSING && !strstr(message, "no OpenCL") &&
      !strstr(message, "native driver cannot")) {
    print_error("%s\n", message); // the device is there, and has failed
    exit(1);
  }
  print_message("skipped: %s\n", message);
  skr_context_destroy(*context);
  return false;
}

static uint64_t pattern_key(uint32_t pattern, uint32_t i, uint32_t count, uint64_t *seed) {
  switch (pattern) {
  case ASCENDING:
    return i;
  case DESCENDING:
    return count - i;
  case EQUAL:
    return 7;
  case NEAR_PADDING:
    return UINT64_MAX - random_below(seed, 3);
  case SPLIT_WORDS: // ties in either word, and both sign bits
    return random_bits(seed) & 0x8000000180000001U;
  case LAST_IS_LEAST:
    return (i + 1) % count;
  default:
    return random_bits(seed);
  }
}

static int compare_keys(const void *a, const void *b) {
  const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
  return (left > right) - (left < right);
}

// Fills the parts, which are (first, count) pairs, with patterns, and sorts them both ways.
static void check_case(const sorter *subject, sort_case work, const uint32_t *parts,
                       size_t part_count, uint32_t pattern) {
  const uint32_t bits = subject->geometry.key_bits;
  uint64_t seed = work.key_count + pattern;
  uint64_t *expected = test_calloc(work.key_count, sizeof *expected);
  work.keys = test_calloc(work.key_count, bits / 8);
  for (uint32_t i = 0; i < work.key_count; i++)
    expected[i] = random_bits(&seed);
  for (size_t part = 0; part < part_count; part++)
    for (uint32_t i = 0, count = parts[2 * part + 1]; i < count; i++)
      expected[parts[2 * part] + i] = pattern_key((pattern + part) % PATTERNS, i, count, &seed);
  for (uint32_t i = 0; i < work.key_count; i++) {
    set_key(&work, bits, i, expected[i]);
    expected[i] = key_at(&work, bits, i);
  }
  for (size_t part = 0; part < part_count; part++)
    qsort(expected + parts[2 * part], parts[2 * part + 1], sizeof *expected, compare_keys);

  subject->sort(subject, &work);
  for (uint32_t i = 0; i < work.key_count; i++) {
    const uint64_t key = key_at(&work, bits, i);
    if (key != expected[i])
      fail_msg("%u-bit key %u of %u, in %zu parts from pattern %u, is %" PRIx64 ", not %" PRIx64,
               bits, i, work.key_count, part_count, pattern, key, expected[i]);
  }
  test_free(work.keys);
  test_free(expected);
}

// Rows double up to a slab, and slabs count up to a group. Above that, runs double, and a run and a
// half leaves one without a partner.
static uint32_t next_boundary(const sort_geometry *geometry, uint32_t count) {
  const uint32_t slab = geometry->lanes * geometry->keys_per_lane;
  if (count < slab)
    return count ? 2 * count : geometry->lanes;
  if (count < sort_group_keys(geometry))
    return count + slab;
  uint32_t run = sort_block_keys(geometry);
  while (2 * run <= count)
    run *= 2;
  return count < run + run / 2 ? run + run / 2 : 2 * run;
}

static uint32_t list_counts(const sorter *subject, uint32_t counts[MAX_COUNTS]) {
  uint32_t listed = 0;
  for (uint32_t edge = 0; edge <= subject->longest; edge = next_boundary(&subject->geometry, edge))
    for (uint32_t count = edge ? edge - 1 : 0; count <= (edge ? edge + 1 : 2); count++) {
      assert_true(listed < MAX_COUNTS);
      counts[listed++] = count;
    }
  return listed;
}

void check_ranges(const sorter *subject) {
  uint32_t counts[MAX_COUNTS];
  const uint32_t listed = list_counts(subject, counts);
  for (uint32_t i = 0; i < listed; i++) {
    const sort_case work = {
        .key_count = counts[i] + 2 * MARGIN, .first = MARGIN, .count = counts[i]};
    for (uint32_t pattern = 0; pattern < PATTERNS; pattern++)
      if (subject->all_patterns || pattern == (i % 2 ? RANDOM : i / 2 % PATTERNS))
        check_case(subject, work, (uint32_t[]){work.first, work.count}, 1, pattern);
  }
}

static void check_segments_of_each_count(const sorter *subject) {
  uint32_t counts[MAX_COUNTS + SHORT_SEGMENTS];
  uint32_t segments[2 * (MAX_COUNTS + SHORT_SEGMENTS)] = {0};
  sort_case work = {.segments = segments, .segment_count = list_counts(subject, counts)};
  uint64_t seed = 1;
  for (uint32_t i = 0; i < SHORT_SEGMENTS; i++)
    counts[work.segment_count++] = i < 20 ? i : random_below(&seed, 2 * subject->geometry.lanes);
  for (size_t i = 0; i < work.segment_count; i++) {
    const size_t place = random_below(&seed, i + 1);
    segments[2 * i] = segments[2 * place];
    segments[2 * i + 1] = segments[2 * place + 1];
    segments[2 * place] = work.key_count;
    segments[2 * place + 1] = counts[i];
    work.key_count += counts[i] + random_below(&seed, 2);
  }
  for (uint32_t pattern = 0; pattern < (subject->all_patterns ? PATTERNS : 1); pattern++)
    check_case(subject, work, segments, work.segment_count, pattern);
}

// Enough of them to fill each group's chunk, even on a large GPU.
static void check_many_segments(const sorter *subject) {
  const uint32_t slab = subject->geometry.lanes * subject->geometry.keys_per_lane;
  uint32_t *segments = test_calloc(subject->longest / 2, 2 * sizeof *segments);
  sort_case work = {.segments = segments, .segment_count = subject->longest / 2};
  uint64_t seed = 2;
  for (size_t i = 0; i < work.segment_count; i++) {
    segments[2 * i] = work.key_count;
    segments[2 * i + 1] = random_below(&seed, random_below(&seed, 64) ? 18 : 2 * slab);
    work.key_count += segments[2 * i + 1];
  }
  check_case(subject, work, segments, work.segment_count, RANDOM);
  test_free(segments);
}

void check_segments(const sorter *subject) {
  check_segments_of_each_count(subject);
  check_many_segments(subject);
}
