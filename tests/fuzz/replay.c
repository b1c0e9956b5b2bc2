// Runs every target over its seeds, which include each input that has ever broken one.
#include "support/test.h"

#include "targets.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#define SEEDS SKR_SOURCE_DIR "/tests/fuzz/seeds/"

static void replay(const char *path) {
  static char bytes[1 << 16];
  char name[32] = "";
  assert_int_equal(sscanf(path + strlen(SEEDS), "%31[^/]", name), 1);
  const fuzz_target *target = fuzz_target_named(name);
  assert_non_null(target);
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  assert_true(feof(file));
  fclose(file);
  print_message("%s\n", path + strlen(SEEDS));
  fuzz_run(target, bytes, size);
}

static void seeds_break_no_promise(void **state) {
  (void)state;
  glob_t found;
  assert_int_equal(glob(SEEDS "*/*", 0, NULL, &found), 0);
  for (size_t i = 0; i < found.gl_pathc; i++)
    replay(found.gl_pathv[i]);
  globfree(&found);
  fuzz_finish();
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(seeds_break_no_promise)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
