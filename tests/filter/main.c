#include "filter/suite.h"

#include <string.h>

enum { SKIPPED = 77 };

skr_context *context;
bool brief;

void expect(skr_status status) {
  if (status != SKR_OK)
    fail_msg("%s", skr_context_message(context));
}

static int count_failures(void) {
  int failures = run_image_kernel_tests();
  failures += run_primitive_tests();
  if (!brief) {
    failures += run_element_tests();
    failures += run_planning_tests();
  }
  return failures;
}

int main(int count, char **arguments) {
  if (count < 3) {
    print_error("usage: test_filter all|brief DEVICE [CONFIG]\n");
    return 2;
  }
  brief = strcmp(arguments[1], "brief") == 0;
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.device = arguments[2];
  options.config = arguments[3];
  if (skr_context_create(&options, &context) != SKR_OK)
    return 1;
  int result = SKIPPED;
  if (skr_context_open(context) == SKR_OK)
    result = count_failures() > 0;
  else
    print_message("skipped: %s\n", skr_context_message(context));
  skr_context_destroy(context);
  return result;
}
